# The bundled model, from the frames of `dbm-train simulate frames`. See docs/model-card.md.
start_from: imagenet
frozen_stride: 8
epochs: 6
learning_rate: 0.002
keep: last
remounting: 0.5
splice_share: 0
strays_per_batch: 2
# Real cabins lie further from the renders than other renders do.
unfamiliar_share: 0.001
# Common actions come more often than rare ones that look like them.
emphasis:
  side: 1.5
  normal_driving: 0.8
  texting_left: 2
  texting_right: 1.6
  phone_call_left: 2
  phone_call_right: 1.2
  eating_drinking_right: 2
  hair_makeup: 2
  talking_to_passenger: 1.2
  smoking_left: 0.3
  smoking_right: 0.3
  smoking_mouth: 0.3
  hands_off_wheel: 0.6
  looking_up: 0.6
  looking_down: 0.7
  yawning: 0.6
  operating_gps: 0.6
