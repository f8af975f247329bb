"""Our topics' names and QoS. The names are relative, so namespaces and remapping apply."""

from rclpy.qos import DurabilityPolicy, QoSProfile

VIEW_PREDICTIONS = "view_predictions"
DRIVER_STATE = "driver_state"
DISTRACTION_ALERT = "distraction_alert"
MUTE_ALERTS = "mute_alerts"

# Deep enough for one prediction of every camera, and no deeper: old evidence must not queue up.
PREDICTION_QOS = QoSProfile(depth=16)
STATE_QOS = QoSProfile(depth=10)
ALERT_QOS = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
