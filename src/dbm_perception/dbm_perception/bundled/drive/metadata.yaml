rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 17900000000
  files:
  - duration:
      nanoseconds: 17900000000
    message_count: 525
    path: drive.mcap
    starting_time:
      nanoseconds_since_epoch: 1700000000000000000
  message_count: 525
  relative_file_paths:
  - drive.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 1700000000000000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 180
    topic_metadata:
      name: /vehicle/speed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/TwistStamped
      type_description_hash: 
        RIHS01_5f0fcd4f81d5d06ad9b4c4c63e3ea51b82d6ae4d0558f1d475229b1121db6f64
  - message_count: 90
    topic_metadata:
      name: /cabin/front_left/image_raw/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 75
    topic_metadata:
      name: /cabin/front/image_raw/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 90
    topic_metadata:
      name: /cabin/front_right/image_raw/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 90
    topic_metadata:
      name: /cabin/side/image_raw/compressed
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: 
        RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  version: 8
