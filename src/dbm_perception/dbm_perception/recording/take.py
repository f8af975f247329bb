"""One recording: frames into a bag, and the prompts that were followed into its labels."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dbm_perception.recording.prompts import Prompt
from dbm_perception.replay.bag_writer import WriteMessage, bag_writer
from dbm_perception.replay.decoding import standard_types
from dbm_perception.replay.labels import COLUMNS, LABELS_NAME
from dbm_perception.tables import write_table


class Take:
    """Times are a steady clock's, so setting the computer's clock moves no label. The first frame is at 0 s."""

    def __init__(self, folder: Path, write: WriteMessage, prompts: Sequence[Prompt], driver: str, rate: float) -> None:
        self._folder, self._write, self._prompts, self._driver, self._rate = folder, write, prompts, driver, rate
        self._started: float | None = None
        self._epoch = time.time_ns()
        self._slots: dict[str, int] = {}
        self._last_frame = 0.0
        self.frames: Counter[str] = Counter()
        """By topic."""
        self.labels: list[Prompt] = []

    def elapsed(self, steady: float) -> float:
        return 0.0 if self._started is None else steady - self._started

    def wants(self, topic: str, steady: float) -> bool:
        """All cameras are thinned on one grid, so synchronised ones keep the same instants."""
        return self._slots.get(topic) != self._slot(steady)

    def _slot(self, steady: float) -> int:
        return math.floor(self.elapsed(steady) * self._rate + 0.5)

    def add(self, topic: str, type_name: str, data: bytes, steady: float) -> None:
        if self._started is None:
            self._started = steady
        self._slots[topic], self._last_frame = self._slot(steady), self.elapsed(steady)
        self._write(topic, type_name, self._epoch + round(self._last_frame * 1e9), data)
        self.frames[topic] += 1

    def prompt(self, steady: float) -> Prompt | None:
        """The one to show; None after the last. Labels are saved as each ends, for a power loss to keep them."""
        ended = sum(prompt.end <= self.elapsed(steady) for prompt in self._prompts)
        if ended > len(self.labels):
            self._save(self._prompts[:ended])
        return self._prompts[ended] if ended < len(self._prompts) else None

    def finish(self) -> None:
        """An action that was broken off keeps its label up to the last frame."""
        last = self._last_frame
        self._save([each._replace(end=min(each.end, last)) for each in self._prompts if each.start + 0.001 < last])

    def _save(self, labels: Sequence[Prompt]) -> None:
        self.labels = list(labels)
        draft = self._folder / f".{LABELS_NAME}"
        rows = [(round(start, 3), round(end, 3), action, self._driver) for start, end, action in labels]
        write_table(draft, (*COLUMNS, "driver"), rows)
        draft.replace(self._folder / LABELS_NAME)


@contextmanager
def open_take(folder: Path, prompts: Sequence[Prompt], driver: str, rate: float) -> Iterator[Take]:
    if folder.is_dir():
        folder.rmdir()  # an empty one; the writer insists on making it
    with bag_writer(folder, standard_types()) as write:
        take = Take(folder, write, prompts, driver, rate)
        try:
            yield take
        finally:
            take.finish()
