# One camera, as the monitor judges it. Only STATUS_OK views are fused.

uint8 STATUS_NO_FRAMES=0    # nothing arrives from the camera, or from its classifier
uint8 STATUS_OK=1           # fresh and usable
uint8 STATUS_BLOCKED=2      # covered or blinded
uint8 STATUS_FROZEN=3       # the camera repeats one frame
uint8 STATUS_UNFAMILIAR=4   # unlike anything that the model knows
uint8 STATUS_BAD_FRAME=5    # could not be decoded, or gave no finite output
uint8 STATUS_LATE=6         # its frames arrive ever later after their stamps
uint8 STATUS_WRONG_MODEL=7  # its model's actions are not the monitor's

string camera       # as in the parameter `cameras`
uint8 status        # one of STATUS_
string action       # this view's likeliest action; empty if it has none
float32 confidence  # calibrated probability of that action, 0 to 1
float32 age         # seconds since its last new frame arrived; infinite before the first
