"""The spans of a bag that are worth labelling: those that raised an alert, and those that the model was unsure of."""

from collections import Counter
from dataclasses import dataclass, field

from dbm_perception.monitor.outputs import State
from dbm_perception.replay.alert_log import AlertLog
from dbm_perception.replay.playback import Step

_SURE = 0.5
_SHORTEST = 1.0


@dataclass
class ReviewSpan:
    start: float
    end: float
    reason: str
    guesses: Counter[str] = field(default_factory=Counter)

    @property
    def action(self) -> str:
        return self.guesses.most_common(1)[0][0]


class Review:
    def __init__(self, log: AlertLog) -> None:
        self._log = log
        self._alerts: dict[int, ReviewSpan] = {}
        self._doubts: list[ReviewSpan] = []
        self._doubt: ReviewSpan | None = None

    def update(self, step: Step) -> None:
        snapshot, episodes = step.snapshot, self._log.episodes
        # A warning outlasts its cause by the recovery time, which must not get the distraction's label.
        if episodes and episodes[-1].end == step.time and snapshot.state in (State.DISTRACTED, State.DROWSY):
            episode = episodes[-1]
            span = self._alerts.setdefault(len(episodes), ReviewSpan(episode.onset, 0.0, episode.cause.name.lower()))
            span.end = step.time
            span.guesses[snapshot.action] += 1

        guess = snapshot.action or max(snapshot.views, key=lambda view: view.confidence).action
        if guess and snapshot.confidence < _SURE:
            self._doubt = self._doubt or ReviewSpan(step.time, step.time, "uncertain")
            self._doubt.end = step.time
            self._doubt.guesses[guess] += 1
        else:
            self._end_doubt()

    def _end_doubt(self) -> None:
        if self._doubt and self._doubt.end - self._doubt.start >= _SHORTEST:
            self._doubts.append(self._doubt)
        self._doubt = None

    def spans(self) -> list[ReviewSpan]:
        """In order and without overlaps, as a labels file needs them."""
        self._end_doubt()
        kept: list[ReviewSpan] = []
        for span in sorted([*self._alerts.values(), *self._doubts], key=lambda span: span.start):
            span.start, span.end = max(round(span.start, 3), kept[-1].end if kept else 0.0), round(span.end, 3)
            if span.end > span.start:
                kept.append(span)
        return kept
