extends: paper
backbone: mobilenetv3_small_100.lamb_in1k
int8: false  # the Edge TPU has no hard swish
