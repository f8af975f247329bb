"""Single frames out of a video file."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from dbm_perception.errors import DbmError

_JPEG_QUALITY = 92
_FFMPEG_QUIET = "-8"


def jpeg_frames(video: Path, numbers: Sequence[int]) -> Iterator[bytes]:
    """For frame numbers that count from 0 and never fall. Decodes from the start, as seeking is not exact."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", _FFMPEG_QUIET)
    capture = cv2.VideoCapture(str(video.absolute()))
    try:
        if not capture.isOpened():
            raise DbmError(f"{video} cannot be read as a video")
        decoded = 0
        for number in numbers:
            while decoded <= number:
                if not capture.grab():
                    raise DbmError(f"{video} ends after {decoded} frames, but frame {number} is annotated")
                decoded += 1
            whole, frame = capture.retrieve()
            if not whole:
                raise DbmError(f"{video}: frame {number} is damaged")
            yield cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()
    finally:
        capture.release()
