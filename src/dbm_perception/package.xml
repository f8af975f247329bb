<?xml version="1.0"?>
<package format="3">
  <name>dbm_perception</name>
  <version>0.1.0</version>
  <description>Cabin cameras in, driver state and distraction alerts out.</description>
  <maintainer email="maintainers@dbm.example">DBM maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- The Python libraries come from pip: see setup.py. -->
  <exec_depend>builtin_interfaces</exec_depend>
  <exec_depend>dbm_msgs</exec_depend>
  <exec_depend>diagnostic_msgs</exec_depend>
  <exec_depend>geometry_msgs</exec_depend>
  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rcl_interfaces</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>ros2launch</exec_depend>
  <exec_depend>rosgraph_msgs</exec_depend>
  <exec_depend>sensor_msgs</exec_depend>
  <exec_depend>std_msgs</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
