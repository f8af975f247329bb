"""The driver's state, from the activity."""

from collections import deque

from dbm_perception.monitor.activity import Activity, Observation
from dbm_perception.monitor.outputs import State
from dbm_perception.monitor.settings import DecisionSettings
from dbm_perception.monitor.timers import Episode

_SHORTEST_YAWN = 1.0
_STATES = {
    Activity.UNKNOWN: State.UNKNOWN,
    Activity.ATTENTIVE: State.ATTENTIVE,
    Activity.EYES_OFF_ROAD: State.DISTRACTED,
    Activity.SIDE_GLANCE: State.DISTRACTED,
    Activity.HANDS_BUSY: State.DISTRACTED,
    Activity.YAWNING: State.ATTENTIVE,
    Activity.SLEEPING: State.DROWSY,
}


class StateTracker:
    def __init__(self, settings: DecisionSettings, gap: float) -> None:
        self._settings = settings
        self._time = 0.0
        self._distraction, self._yawn = Episode(gap), Episode(gap)
        self._yawn_times: deque[float] = deque(maxlen=settings.yawns)

    @property
    def distracted_for(self) -> float:
        return self._distraction.seconds

    def update(self, seconds: float, seen: Observation) -> State:
        self._time += seconds
        state = _STATES[seen.activity]
        if state == State.DISTRACTED:
            self._distraction.extend(seconds, seen.lag)
        elif state != State.UNKNOWN:
            self._distraction.interrupt(seconds)
        if seen.activity == Activity.YAWNING:
            return State.DROWSY if self._yawns_often(seconds) else state
        if state != State.UNKNOWN:
            self._yawn.interrupt(seconds)
        return state

    def _yawns_often(self, seconds: float) -> bool:
        counted = self._yawn.lasted(_SHORTEST_YAWN)
        self._yawn.extend(seconds)
        if self._yawn.lasted(_SHORTEST_YAWN) and not counted:
            self._yawn_times.append(self._time)
        times = self._yawn_times
        return len(times) == times.maxlen and self._time - times[0] <= self._settings.yawn_window
