"""One camera's counts, and what they say of its health."""

import math
from collections import Counter
from typing import Protocol

from dbm_perception import dds_profile
from dbm_perception.finding import Finding, Severity
from dbm_perception.model.prediction import Prediction
from dbm_perception.status import Status

_NOTABLE_SHARE = 0.1


class Source(Protocol):
    """A camera's subscription."""

    topic: str
    lost: int

    @property
    def is_raw_image(self) -> bool: ...

    def problem(self) -> str: ...


class CameraStatistics:
    """The executor's thread counts arrivals and the inference thread results; no count has two writers."""

    def __init__(self, camera: str, timeout: float, steady: float) -> None:
        self._camera, self._timeout = camera, timeout
        self._counts = Counter(dict.fromkeys(("received", "dropped", "processed", "usable", "bad", "lost"), 0))
        self._reported, self._reported_at = self._counts.copy(), steady
        self._last_arrival = -math.inf
        self._last, self._last_bad = Prediction(Status.OK), ""
        self._delay = self._stamp_delay = math.nan

    def arrived(self, steady: float, replaced_another: bool) -> None:
        self._last_arrival = steady
        self._counts["received"] += 1
        self._counts["dropped"] += replaced_another

    def processed(self, prediction: Prediction, since_arrival: float, since_stamp: float) -> None:
        self._last, self._delay, self._stamp_delay = prediction, since_arrival, since_stamp
        self._counts["processed"] += 1
        self._counts["usable"] += prediction.status == Status.OK
        if prediction.status == Status.BAD_FRAME:
            self._counts["bad"] += 1
            self._last_bad = prediction.detail

    def is_silent(self, steady: float) -> bool:
        return steady - self._last_arrival > self._timeout

    def finding(self, steady: float, source: Source) -> Finding:
        """Judges the time since the last call."""
        topic, self._counts["lost"] = source.topic, source.lost
        counts = self._counts.copy()
        recent, period = counts - self._reported, max(steady - self._reported_at, 1e-3)
        self._reported, self._reported_at = counts, steady
        values = {
            "topic": topic,
            "rate_hz": f"{recent['received'] / period:.1f}",
            "processed_hz": f"{recent['processed'] / period:.1f}",
            "frames": str(counts["received"]),
            "dropped_frames": str(counts["dropped"]),
            "bad_frames": str(counts["bad"]),
            "lost_frames": str(source.lost),
            "delay_ms": f"{self._delay * 1e3:.1f}",
            "stamp_delay_ms": f"{self._stamp_delay * 1e3:.1f}",
        }
        if self.is_silent(steady):
            lost_hint = f", or its large frames are lost in transport: {dds_profile.FIX}" if source.is_raw_image else ""
            verdict = (
                Severity.ERROR,
                source.problem() or f"no frames on {topic}: its publisher has stopped{lost_hint}",
            )
        else:
            verdict = self._verdict(recent)
        return Finding(f"camera {self._camera}", *verdict, values)

    def _verdict(self, recent: "Counter[str]") -> tuple[Severity, str]:
        last, received = self._last, max(recent["received"], 1)
        if last.status != Status.OK:
            # A vehicle may stop on an error, so one odd frame among good ones is none.
            severity = Severity.WARN if recent["usable"] or last.status == Status.UNFAMILIAR else Severity.ERROR
            return severity, f"{last.status.label}: {last.detail}"
        if recent["bad"]:
            return Severity.WARN, f"{recent['bad']} bad frames dropped: {self._last_bad}"
        if (lost_share := recent["lost"] / (recent["lost"] + received)) > _NOTABLE_SHARE:
            return Severity.WARN, f"{lost_share:.0%} of the frames are lost in transport: {dds_profile.FIX}"
        if (dropped_share := recent["dropped"] / received) > _NOTABLE_SHARE:
            return Severity.WARN, f"overloaded: {dropped_share:.0%} of the frames are dropped for newer ones"
        return Severity.OK, "ok"
