<?xml version="1.0"?>
<package format="3">
  <name>adas_consumer</name>
  <version>0.1.0</version>
  <description>An example of taking DBM's alerts, with only its messages installed.</description>
  <maintainer email="maintainers@dbm.example">DBM maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>dbm_msgs</exec_depend>
  <exec_depend>rclpy</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
