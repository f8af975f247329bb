"""The time of each stage that a frame goes through, without the transport."""

import itertools
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from dbm_perception.arrays import Array, Size
from dbm_perception.bench.frames import drive_pictures, frame_of
from dbm_perception.camera.health import blockage
from dbm_perception.camera.picture import WHOLE_FRAME, picture_from_frame
from dbm_perception.model.classifier import Classifier
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.monitor import Monitor
from dbm_perception.settings import Settings
from dbm_perception.status import Status

_CAMERAS = ("a", "b", "c", "d")
_DISTINCT_FRAMES = 4
_FRAME_PERIOD = 1 / 120


class Timing(NamedTuple):
    """In milliseconds."""

    median: float
    slow: float
    """The 95th percentile."""
    cpu: float
    """The mean. It is less than the time taken where an Edge TPU does the work."""


def _summary(seconds: list[tuple[float, float]]) -> Timing:
    wall, cpu = np.array(seconds).T * 1e3
    return Timing(float(np.median(wall)), float(np.percentile(wall, 95)), float(cpu.mean()))


def time_stages(classifier: Classifier, size: Size, encoding: str, count: int) -> dict[str, Timing]:
    """The stages run in turn on each frame, as in the vehicle: alone in a loop, each would seem faster."""
    manifest, heads = classifier.manifest, classifier.heads
    frames = [frame_of(picture, size, encoding) for picture in drive_pictures(_DISTINCT_FRAMES)]
    settings = Settings.from_flat({"cameras": _CAMERAS} | {f"camera.{name}.topic": name for name in _CAMERAS})
    monitor, times = Monitor(settings, manifest), dict[str, list[tuple[float, float]]]()

    def timed(stage: str, work: Callable[..., Any], *arguments: Any) -> Any:
        wall, cpu = time.perf_counter(), time.process_time()
        result = work(*arguments)
        times.setdefault(stage, []).append((time.perf_counter() - wall, time.process_time() - cpu))
        return result

    def decide(camera: str, probabilities: Array, now: float) -> None:
        monitor.observe(camera, Prediction(Status.OK, probabilities), round(now * 1e9), now, now)
        monitor.step(now, now)

    for index, frame, camera in zip(range(1, count + 1), itertools.cycle(frames), itertools.cycle(_CAMERAS)):
        picture = timed("decode and shrink", picture_from_frame, frame, WHOLE_FRAME, manifest.preprocessing.size)
        timed("picture health", blockage, picture)
        features = timed("backbone", classifier.backbone.features, picture)
        (probabilities, _), _ = timed("heads", lambda each: (heads.predict(each), heads.gate.accepts(each)), features)
        timed("fusion and alerts", decide, camera, probabilities, index * _FRAME_PERIOD)
    times["total"] = np.sum(list(times.values()), axis=0).tolist()
    return {stage: _summary(seconds) for stage, seconds in times.items()}
