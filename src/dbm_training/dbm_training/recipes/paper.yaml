# DBMNet as Bianco, Celona and Napoletano trained it (arXiv 2411.13181).
backbone: ghostnet_100.in1k
start_from: imagenet
keep_head: true
width: 224
height: 224
frozen_stride: 0
queries: normal

epochs: 50
batch_size: 64
optimiser: sgd
learning_rate: 0.01
rate_drops: [10, 30]
weight_decay: 0.0005
max_gradient_norm: 0
keep: best

augmentation: paper
splice_share: 0
strays_per_batch: 0

label_smoothing: 0
view_weight: 1
action_triplet_weight: 1
view_triplet_weight: 1
triplets: paper
triplet_margin: 1
