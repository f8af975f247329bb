"""Predictions and speed in, driver state and alert out.

Times are seconds. `now` is ROS time, on which alerts run; `steady` never jumps or stands, and judges freshness.
"""

import math

import numpy as np

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import Kind
from dbm_perception.model.manifest import ModelManifest
from dbm_perception.model.prediction import Prediction
from dbm_perception.monitor.clock import ClockWatch
from dbm_perception.monitor.decision import Decider
from dbm_perception.monitor.driver_state import StateTracker
from dbm_perception.monitor.evidence import EvidenceTest
from dbm_perception.monitor.fusion import fuse
from dbm_perception.monitor.outputs import Availability, Snapshot, State, ViewReport
from dbm_perception.monitor.policy import AlertPolicy
from dbm_perception.monitor.speed import Speedometer
from dbm_perception.monitor.views import Sight, View
from dbm_perception.settings import Settings
from dbm_perception.status import Status

HEARTBEAT = 0.08
"""Call `step` at least this often."""


class Monitor:
    def __init__(self, settings: Settings, manifest: ModelManifest) -> None:
        self._settings = settings
        self.kinds = settings.kinds_for(manifest)
        self._actions, self._actions_id = list(manifest.actions), manifest.actions_id
        self._pooling = manifest.variants[manifest.finest_precision].pooling_temperatures
        self._clock = ClockWatch(settings.view_timeout)
        self._speedometer = Speedometer(settings.speed)
        self._muted_until = self._inhibited_until = -math.inf
        self._reset()

    def _reset(self) -> None:
        settings = self._settings
        self._views = {camera: View(len(self._actions), settings) for camera in settings.cameras}
        self._evidence = EvidenceTest(settings.alerts.gap)
        self._decider = Decider(self.kinds, settings.decision)
        self._states = StateTracker(settings.decision, settings.alerts.gap)
        self._policy = AlertPolicy(settings.alerts)

    def observe(
        self, camera: str, prediction: Prediction, stamp: int, now: float, steady: float, actions_id: str = ""
    ) -> None:
        """Take one of the configured cameras' predictions. `stamp` is the frame's, in nanoseconds."""
        if actions_id and actions_id != self._actions_id and prediction.status != Status.NO_FRAMES:
            prediction = Prediction(Status.WRONG_MODEL)
        self._views[camera].observe(prediction, stamp, now, steady)

    def set_speed(self, metres_per_second: float, steady: float) -> None:
        self._speedometer.update(metres_per_second, steady)

    def set_inhibit(self, active: bool, steady: float) -> None:
        """The signal expires, so that a sender which dies with the indicator on excuses nothing."""
        self._inhibited_until = steady + self._settings.inhibit.timeout if active else -math.inf

    def mute(self, seconds: float, steady: float) -> None:
        longest = self._settings.alerts.max_mute
        if not 0 <= seconds <= longest:
            raise DbmError(f"the duration must be from 0 to {longest:g} s (alerts.max_mute)")
        self._muted_until = steady + seconds

    def step(self, now: float, steady: float) -> Snapshot:
        tick = self._clock.tick(now, steady)
        if tick.jumped:
            self._reset()
        sights = {camera: view.sight(steady) for camera, view in self._views.items()}
        reports = [self._report(camera, sight, steady) for camera, sight in sights.items()]
        usable = [sight for sight in sights.values() if sight.status == Status.OK and not tick.stalled]
        newest = max(usable, key=lambda sight: sight.arrival, default=None)
        views = np.array([sight.probabilities for sight in usable])
        fused = fuse(views, self._pooling) if usable else None
        # The evidence is tested before attentive driving is given its weight, or doubt would read as attention.
        evidence = self._evidence.of(views, fused, now)
        seen = self._decider.update(evidence, tick.seconds)
        if newest and (evidence is not fused or steady - newest.arrival > self._settings.view_timeout):
            seen.ongoing = False
        state = self._states.update(tick.seconds, seen)
        band, inhibited = self._speedometer.band(steady), steady < self._inhibited_until
        kinds = self._decider.kind_probabilities()
        distraction = [kinds[kind] for kind in (Kind.EYES_OFF_ROAD, Kind.HANDS_BUSY) if not math.isnan(kinds[kind])]
        return Snapshot(
            time=now,
            frame_stamp=newest.stamp if newest else 0,
            state=state,
            reason=_why_unknown(tick.stalled, reports) if state == State.UNKNOWN else "",
            availability=Availability(bool(usable) + (len(usable) == len(reports))),
            action=seen.action,
            confidence=seen.confidence,
            fused=fused,
            kind_probabilities=kinds,
            distraction_probability=sum(distraction) if distraction else math.nan,
            distracted_for=self._states.distracted_for if state == State.DISTRACTED else 0.0,
            alert=self._policy.update(now, tick.seconds, seen, band, inhibited),
            views=reports,
            speed=self._speedometer.speed(steady),
            muted=steady < self._muted_until,
            clock_stalled=tick.stalled,
        )

    def _report(self, camera: str, sight: Sight, steady: float) -> ViewReport:
        age = steady - sight.arrival
        if sight.probabilities is None:
            return ViewReport(camera, sight.status, "", 0.0, age)
        best = int(sight.probabilities.argmax())
        return ViewReport(camera, sight.status, self._actions[best], float(sight.probabilities[best]), age)


def _why_unknown(clock_stalled: bool, reports: list[ViewReport]) -> str:
    if clock_stalled:
        return "ROS time stands still: use_sim_time is set, and /clock is missing or paused"
    if any(report.status == Status.OK for report in reports):
        return "the model is unsure"
    return "no usable view: " + ", ".join(f"{report.camera} {report.status.label}" for report in reports)
