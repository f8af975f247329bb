"""A bag's frames as upright pictures."""

from collections.abc import Iterable

import cv2

from dbm_perception.arrays import Array, Size
from dbm_perception.camera.picture import picture_from_frame
from dbm_perception.errors import BadFrameError
from dbm_perception.replay.bag import Bag
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.decoding import decoder
from dbm_perception.replay.storage import Message

_NEAR = 1.0


def picture_in(message: Message, bag: Bag, cabin: Cabin, camera: str, size: Size) -> Array | None:
    """Cropped and turned as the camera's parameters say; None for a frame that cannot be decoded."""
    try:
        return picture_from_frame(decoder(bag.types[message.topic])(message.data), cabin.camera(camera), size)
    except (BadFrameError, cv2.error):
        return None


def jpeg(picture: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture[..., ::-1], (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def pictures_at(times: Iterable[float], bag: Bag, cabin: Cabin) -> dict[float, dict[str, bytes]]:
    """For each time, what each camera showed the model in the second before it, as JPEG."""
    found: dict[float, dict[str, bytes]] = {time: {} for time in times}
    topics = {camera: cabin.topic(camera) for camera in cabin.cameras_in(bag)}
    for message in bag.messages(set(topics.values())) if found else ():
        now = bag.seconds(message.received)
        for time, pictures in found.items():
            for camera, topic in topics.items():
                if time - _NEAR <= now <= time and topic == message.topic and camera not in pictures:
                    picture = picture_in(message, bag, cabin, camera, cabin.manifest.preprocessing.size)
                    if picture is not None:
                        pictures[camera] = jpeg(picture, 80)
    return found
