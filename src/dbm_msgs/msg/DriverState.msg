# The driver's state: sent on new evidence, and at 10 Hz or more without any.

uint8 STATE_UNKNOWN=0     # the driver cannot be seen, or the model is unsure: see `reason`
uint8 STATE_ATTENTIVE=1   # driving normally
uint8 STATE_DISTRACTED=2  # eyes off the road, or hands busy
uint8 STATE_DROWSY=3      # sleeping, or yawning again and again

uint8 AVAILABILITY_NONE=0      # no view is usable
uint8 AVAILABILITY_DEGRADED=1  # some are
uint8 AVAILABILITY_FULL=2      # all are

std_msgs/Header header               # the ROS time of this decision
builtin_interfaces/Time frame_stamp  # of the newest frame that went into it; 0 if none did
uint8 state                          # one of STATE_
uint8 availability                   # one of AVAILABILITY_
string action                        # the likeliest action of the deciding kind; empty when unknown
float32 confidence                   # fused and smoothed probability of that action, 0 to 1
float32 distraction_probability      # eyes off road plus hands busy, 0 to 1; NaN without evidence
float32 distracted_for               # seconds since the distraction began; 0 unless distracted
uint8 alert_level                    # one of DistractionAlert's LEVEL_
ViewStatus[] views                   # one for each camera

# The probability of each kind, 0 to 1, as the decision uses it: smoothed, and with attentive driving given
# its weight. NaN for a kind that the model cannot see, and for all of them without evidence.
float32 attentive_probability      # see above
float32 eyes_off_road_probability  # see above
float32 hands_busy_probability     # see above
float32 drowsy_probability         # see above

float32 speed  # the absolute vehicle speed used, in m/s; NaN if unknown
bool muted     # alerts are muted; no other field changes with it
string reason  # why the state is unknown, for people; empty otherwise
