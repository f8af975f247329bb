# What runs in the vehicle, for x86-64 and arm64. Build it from the repository's root:
#   docker build -f docker/runtime.Dockerfile -t dbm .
ARG DISTRO=jazzy

FROM ros:${DISTRO}-ros-base AS build
# hadolint ignore=DL3008
RUN apt-get update && apt-get install -y --no-install-recommends python3-venv && rm -rf /var/lib/apt/lists/*
COPY requirements /dbm/requirements
# A tflite_runtime wheel that matches the Edge TPU runtime below. Empty: none.
ARG TFLITE_WHEEL=""
RUN python3 -m venv --system-site-packages /opt/dbm/venv \
 && /opt/dbm/venv/bin/pip install --no-cache-dir -c /dbm/requirements/constraints.txt -r /dbm/requirements/runtime.txt \
 && if [ -n "$TFLITE_WHEEL" ]; then /opt/dbm/venv/bin/pip install --no-cache-dir --no-deps "$TFLITE_WHEEL"; fi
COPY src/dbm_msgs /dbm/src/dbm_msgs
COPY src/dbm_perception /dbm/src/dbm_perception
WORKDIR /dbm
# hadolint ignore=SC1090,SC1091
RUN . "/opt/ros/$ROS_DISTRO/setup.sh" \
 && /opt/dbm/venv/bin/python -m colcon build --merge-install --install-base /opt/dbm/install \
      --cmake-args -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Release

FROM ros:${DISTRO}-ros-core
# The address of a libedgetpu1-std package for this Ubuntu release and architecture. Empty: CPU only.
ARG EDGETPU_DEB=""
# hadolint ignore=DL3008
RUN if [ -n "$EDGETPU_DEB" ]; then \
      apt-get update && apt-get install -y --no-install-recommends ca-certificates curl \
   && curl -fsSL -o /tmp/edgetpu.deb "$EDGETPU_DEB" \
   && apt-get install -y --no-install-recommends /tmp/edgetpu.deb \
   && rm -rf /tmp/edgetpu.deb /var/lib/apt/lists/*; \
    fi
COPY --from=build /opt/dbm /opt/dbm
COPY --chmod=755 docker/entrypoint.sh /entrypoint.sh
# ROS_HOME lets any user id write the logs. The confinement is explained in docs/safety.md.
ENV PATH=/opt/dbm/venv/bin:$PATH ROS_HOME=/tmp/ros ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
USER 1000:1000
# ros2 launch shuts its nodes down in order on SIGINT only.
STOPSIGNAL SIGINT
ENTRYPOINT ["/entrypoint.sh"]
CMD ["ros2", "launch", "dbm_perception", "cabin.launch.py"]
