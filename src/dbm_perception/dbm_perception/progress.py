"""Progress bars, on standard error so that results can be piped."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str, total: int | None = None, done: int = 0) -> Iterable[Item]:
    bar: Iterable[Item] = tqdm(items, description, total, initial=done, delay=1, mininterval=1, smoothing=0.02)
    return bar
