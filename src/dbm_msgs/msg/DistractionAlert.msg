# The alert to give: sent at the start, on every change, and once a second.

uint8 LEVEL_NONE=0      # no alert; this means nothing unless `monitoring` is true
uint8 LEVEL_NOTICE=1    # worth showing
uint8 LEVEL_WARNING=2   # the driver must act
uint8 LEVEL_CRITICAL=3  # the driver has not reacted to a warning

uint8 CAUSE_NONE=0                  # with LEVEL_NONE
uint8 CAUSE_LONG_DISTRACTION=1      # one long look away from the road
uint8 CAUSE_REPEATED_DISTRACTION=2  # many short ones
uint8 CAUSE_HANDS_BUSY=3            # a call, food, a cigarette, or hands off the wheel
uint8 CAUSE_SLEEP=4                 # sleeping
uint8 CAUSE_UNRESPONSIVE=5          # still looking away or sleeping after a warning
uint8 CAUSE_MONITORING_LOST=6       # the state has been unknown for too long

std_msgs/Header header         # the ROS time of this decision
bool monitoring                # false while the driver cannot be seen
uint8 level                    # one of LEVEL_
uint8 cause                    # of that level: one of CAUSE_
uint8[] active_causes          # every cause that holds, the most urgent first
string action                  # what the driver was doing when the cause arose; empty if unknown
float32 confidence             # of that action, 0 to 1
builtin_interfaces/Time onset  # the ROS time at which the behaviour behind the cause began; 0 with LEVEL_NONE
bool muted                     # do not sound this alert; `level` stays true
