# What one camera sees: one message for each frame taken, and one a second while the camera is silent.

uint8 STATUS_NO_FRAMES=0   # nothing arrives from the camera
uint8 STATUS_OK=1          # classified
uint8 STATUS_BLOCKED=2     # covered or blinded
uint8 STATUS_FROZEN=3      # the camera repeats one frame
uint8 STATUS_UNFAMILIAR=4  # classified, but unlike anything that the model knows: not to be relied on
uint8 STATUS_BAD_FRAME=5   # could not be decoded, or gave no finite output

std_msgs/Header header   # the frame's; for STATUS_NO_FRAMES, the time of sending
string camera            # as in the parameter `cameras`
string model_id          # changes with the model's weights and calibration
uint8 status             # one of STATUS_
float32[] probabilities  # calibrated, 0 to 1, in the model's action order; filled for OK and UNFAMILIAR
float32 temperature      # CARING's divisor of the logits; 0 where there are no probabilities
string actions_id        # equal for models with the same action list, whose views can be fused
bool repeated            # the picture equals the one before it, and is no new evidence
