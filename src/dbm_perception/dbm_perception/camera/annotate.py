"""What the model saw, with what it made of it."""

from collections.abc import Sequence

import cv2

from dbm_perception.arrays import Array
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status

_GREEN, _AMBER = (90, 230, 90), (255, 190, 60)
_CAPTION_HEIGHT = 24


def annotated(picture: Array, prediction: Prediction, actions: Sequence[str]) -> Array:
    """RGB, at twice the size, above a caption."""
    caption = prediction.status.label
    if prediction.probabilities is not None:
        best = int(prediction.probabilities.argmax())
        caption += f": {actions[best]} {prediction.probabilities[best]:.0%}"
    enlarged = cv2.resize(picture, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    canvas = cv2.copyMakeBorder(enlarged, 0, _CAPTION_HEIGHT, 0, 0, cv2.BORDER_CONSTANT)
    colour = _GREEN if prediction.status == Status.OK else _AMBER
    cv2.putText(canvas, caption, (4, canvas.shape[0] - 7), cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA)
    return canvas
