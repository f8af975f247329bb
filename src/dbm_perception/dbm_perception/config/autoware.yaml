# Speed and turn indicator from an Autoware vehicle interface. Its messages must be sourced, but DBM is not
# built against them.
/**:
  ros__parameters:
    cameras: [side]
    camera:
      side:
        topic: /sensing/camera/cabin/image_raw
    speed:
      topic: /vehicle/status/velocity_status  # autoware_vehicle_msgs/VelocityReport
      field: longitudinal_velocity
    inhibit:
      topic: /vehicle/status/turn_indicators_status  # autoware_vehicle_msgs/TurnIndicatorsReport
      field: report
      values: [2, 3]  # ENABLE_LEFT, ENABLE_RIGHT
