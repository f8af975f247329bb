# One file serves all the nodes. Whatever is not set here has the default given in docs/parameters.md.
/**:
  ros__parameters:
    cameras: [side, front]
    camera:
      # Image or CompressedImage, reliable or best effort: both are taken from the publisher.
      side:
        topic: /cabin/side/image_raw
      front:
        topic: /cabin/front/image_raw/compressed
        # crop: [0.1, 0.0, 0.9, 1.0]  # left, top, right, bottom, as fractions of the frame
        # rotation: 180               # clockwise, to make the driver upright
        # mirror: true                # if the camera delivers a mirror image

    # model: my_model                 # relative to this file
    # wheel_side: right
    # speed:
    #   topic: /odom
