# Plain fine-tuning, the baseline: ImageNet weights, cross-entropy, and none of DBMNet's parts.
start_from: imagenet
frozen_stride: 0
queries: none
epochs: 8
optimiser: adamw
learning_rate: 0.001
keep: last
remounting: 0.5
splice_share: 0
strays_per_batch: 0
label_smoothing: 0
view_weight: 0
action_triplet_weight: 0
view_triplet_weight: 0
