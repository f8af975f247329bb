"""The hand-over of frames from the executor to the inference thread."""

import threading
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Mailbox(Generic[Item]):
    """Holds the newest frame of each camera. Cameras are served in the order in which they began to wait."""

    def __init__(self) -> None:
        self._waiting: dict[str, Item] = {}
        self._changed = threading.Condition(threading.Lock())
        self._closed = False

    def put(self, camera: str, frame: Item) -> bool:
        """True if this replaced a frame that was never taken. The camera keeps its place in the line."""
        with self._changed:
            replaced = camera in self._waiting
            self._waiting[camera] = frame
            self._changed.notify()
        return replaced

    def take(self) -> tuple[str, Item] | None:
        """Waits for a frame. None once the mailbox is closed."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return None
            camera = next(iter(self._waiting))
            return camera, self._waiting.pop(camera)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
