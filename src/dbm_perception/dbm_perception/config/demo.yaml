# The four cameras of the simulator's drives, among them the bundled one.
/**:
  ros__parameters:
    cameras: [front_left, front, front_right, side]
    camera:
      front_left: {topic: /cabin/front_left/image_raw/compressed}
      front: {topic: /cabin/front/image_raw/compressed}
      front_right: {topic: /cabin/front_right/image_raw/compressed}
      side: {topic: /cabin/side/image_raw/compressed}
