<?xml version="1.0"?>
<package format="3">
  <name>dbm_training</name>
  <version>0.1.0</version>
  <description>Trains, exports and calibrates the models of dbm_perception.</description>
  <maintainer email="maintainers@dbm.example">DBM maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- The Python libraries come from pip: see setup.py. -->
  <exec_depend>dbm_perception</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
