# docker compose -f docker/compose.yaml up cpu     (or: usb, pcie)
# Set DBM_USER to the uid:gid of the camera driver: shared memory works only between processes of one user.
x-dbm: &dbm
  image: dbm
  build:
    context: ..
    dockerfile: docker/runtime.Dockerfile
    args:
      EDGETPU_DEB: ${EDGETPU_DEB:-}
      TFLITE_WHEEL: ${TFLITE_WHEEL:-}
  command: [ros2, launch, dbm_perception, cabin.launch.py, "config:=/config/cabin.yaml"]
  user: ${DBM_USER:-1000:1000}
  # Fast DDS takes processes on one network to be on one /dev/shm too, so share both or no frame arrives.
  network_mode: host
  ipc: host
  environment:
    ROS_DOMAIN_ID: ${ROS_DOMAIN_ID:-0}
    ROS_AUTOMATIC_DISCOVERY_RANGE: ${ROS_AUTOMATIC_DISCOVERY_RANGE:-LOCALHOST}
  volumes:
    - &config ${DBM_CONFIG:-../src/dbm_perception/dbm_perception/config}:/config:ro
  init: true
  cap_drop: [ALL]
  restart: unless-stopped

services:
  cpu:
    <<: *dbm

  usb:
    <<: *dbm
    profiles: [usb]
    # The accelerator comes back as a new device once it has its firmware, so a fixed `devices` entry would lose it.
    volumes:
      - *config
      - /dev/bus/usb:/dev/bus/usb
    device_cgroup_rules: ["c 189:* rmw"]
    group_add: ["${EDGETPU_GID:-46}"]

  pcie:
    <<: *dbm
    profiles: [pcie]
    devices: ["/dev/apex_0:/dev/apex_0"]
    group_add: ["${EDGETPU_GID:-46}"]

  train:
    image: dbm-training
    build:
      context: ..
      dockerfile: docker/training.Dockerfile
    profiles: [train]
    user: ${DBM_USER:-1000:1000}
    shm_size: 2gb  # for the data loader's workers
    volumes:
      - ${DBM_DATA:-..}:/data
