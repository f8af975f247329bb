"""One bag with one model: replayed, written and scored."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from dbm_perception.model.actions import Kind
from dbm_perception.replay.alert_log import AlertLog, AlertSpan
from dbm_perception.replay.bag import Bag, open_bag
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.events import FALSE, IN_TIME, Event, judge_alerts, match_event
from dbm_perception.replay.labels import Labels, overhang_notes, own_labels
from dbm_perception.replay.pictures import pictures_at
from dbm_perception.replay.playback import Playback, Step
from dbm_perception.replay.reference import Reference, with_slack
from dbm_perception.replay.review import Review, ReviewSpan
from dbm_perception.replay.state_files import state_bag, state_table
from dbm_perception.replay.tally import Tally
from dbm_perception.replay.timeline import Timeline
from dbm_perception.status import Status

MAX_PICTURED = 100


@dataclass(frozen=True)
class Job:
    """Paths are absolute, as another process or computer may run it."""

    bag: Path
    name: str
    cabin: Cabin
    labels: Labels | None
    """None: those in the bag's folder."""
    actions: tuple[str, ...]
    """Those that a label may name."""
    kinds: dict[str, Kind]
    tolerance: float
    with_pictures: bool
    states_file: Path
    state_bag: Path | None


@dataclass
class Result:
    name: str
    labels: Labels
    timeline: Timeline
    fused: Tally
    views: dict[str, Tally]
    notes: list[str]
    damaged: bool = False
    labelled_seconds: float = 0.0
    unknown_seconds: float = 0.0
    alerts: AlertLog = field(default_factory=AlertLog)
    events: list[Event] = field(default_factory=list)
    review: list[ReviewSpan] = field(default_factory=list)
    pictures: dict[float, dict[str, bytes]] = field(default_factory=dict)
    """By the start of a mistake, then by camera."""

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def mistakes(self) -> list[tuple[str, AlertSpan]]:
        """False alerts, and missed and late ones, in the order of time."""
        false = [(FALSE, alert) for alert in self.alerts.episodes if alert.verdict == FALSE]
        not_in_time = [(event.verdict, event.expected) for event in self.events if event.verdict != IN_TIME]
        return sorted(false + not_in_time, key=lambda mistake: mistake[1].start)

    def action_at(self, time: float) -> str:
        label = self.labels.at(time)
        return label.action if label else ""

    def count(self, step: Step, action: str) -> None:
        snapshot = step.snapshot
        self.unknown_seconds += step.seconds * (not snapshot.monitoring)
        self.fused.pass_time(step.seconds, snapshot.fused is not None)
        for view in snapshot.views:
            self.views[view.camera].pass_time(step.seconds, view.status == Status.OK)
        for camera, prediction, _ in step.frames:
            self.views[camera].statuses[prediction.status.label] += 1
            if prediction.status == Status.OK and prediction.probabilities is not None and not prediction.repeated:
                self.views[camera].score(prediction.probabilities, action)
            elif prediction.status == Status.BAD_FRAME and self.views[camera].statuses[Status.BAD_FRAME.label] == 1:
                self.note(f"camera {camera} has bad frames, the first at {step.time:.1f} s: {prediction.detail}")
        if snapshot.fused is not None and not all(frame.prediction.repeated for frame in step.frames):
            self.fused.score(snapshot.fused, action)


def _replay(job: Job, bag: Bag, cabin: Cabin, result: Result) -> None:
    settings = cabin.monitor.alerts
    due, allowed = Reference(settings, job.kinds), Reference(with_slack(settings), job.kinds)
    review = Review(result.alerts)
    with ExitStack() as stack:
        write_row = stack.enter_context(state_table(job.states_file, job.name))
        write_messages = stack.enter_context(state_bag(job.state_bag, cabin.resolved)) if job.state_bag else None
        for step in Playback(bag, cabin, result.note).steps():
            action = result.action_at(step.time)
            write_row(step, action)
            if write_messages:
                write_messages(step)
            result.count(step, action)
            result.timeline.update(step)
            result.alerts.update(step.time, step.snapshot.alert, bag.start / 1e9)
            review.update(step)
            if result.labels.spans:
                meanwhile = result.action_at(step.time - step.seconds / 2)
                result.labelled_seconds += step.seconds * bool(meanwhile)
                due.update(step, meanwhile)
                allowed.update(step, meanwhile)
    judge_alerts(result.alerts, allowed.log.episodes, result.labels)
    result.events = [match_event(each, result.alerts.episodes, job.tolerance) for each in due.log.episodes]
    result.review = review.spans()


def evaluate_bag(job: Job) -> Result:
    with open_bag(job.bag) as bag:
        cabin, notes = job.cabin.fitted_to(bag)
        labels = job.labels or own_labels(job.bag, job.actions)
        duration, actions = bag.seconds(bag.end), list(cabin.manifest.actions)
        notes += overhang_notes(labels, duration) if labels.spans else ["there are no labels, so nothing is scored"]
        if foreign := sorted({label.action for label in labels.spans} - set(actions)):
            notes.append(f"frames labelled {', '.join(foreign)} are not scored, as the model has no such action")
        views = {camera: Tally(actions) for camera in cabin.cameras}
        result = Result(job.name, labels, Timeline(duration, job.kinds), Tally(actions), views, notes)
        _replay(job, bag, cabin, result)
        if job.with_pictures:
            result.pictures = pictures_at([span.start for _, span in result.mistakes()[:MAX_PICTURED]], bag, cabin)
        result.notes[:0], result.damaged = bag.damage, bool(bag.damage)
    return result
