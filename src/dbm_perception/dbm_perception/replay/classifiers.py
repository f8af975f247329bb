"""A bag's frames through the camera pipelines, one thread for each camera, and back in the bag's order."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

from msgspec import structs

from dbm_perception.errors import BadFrameError
from dbm_perception.model.prediction import Prediction
from dbm_perception.pipeline import open_pipelines
from dbm_perception.replay.bag import Bag
from dbm_perception.replay.cabin import Cabin
from dbm_perception.replay.decoding import decoder
from dbm_perception.replay.storage import Message
from dbm_perception.status import Status

# Threads are handed batches, which costs less than single frames. These limits keep the memory flat.
_BATCH_MESSAGES, _BATCH_BYTES, _BATCHES_AHEAD = 64, 8 << 20, 2


class Classified(NamedTuple):
    camera: str
    prediction: Prediction
    stamp: int


class _Camera:
    def __init__(self, cabin: Cabin, name: str, bag: Bag) -> None:
        self.topic = cabin.topic(name)
        self._name, self._bag = name, bag
        self._decode = decoder(bag.types[self.topic])
        # An interpreter serves one thread, and an Edge TPU one process: so each camera gets its own, on the CPU.
        alone = structs.replace(cabin.cameras[name], cameras=(name,), backend="cpu")
        self._pipeline = open_pipelines(alone)[1][name]

    def classify(self, batch: list[Message]) -> Iterator[Classified | None]:
        """None for a frame that `max_rate` passes over."""
        return iter([self._classify(message) for message in batch if message.topic == self.topic])

    def _classify(self, message: Message) -> Classified | None:
        seconds = self._bag.seconds(message.received)
        if not self._pipeline.rate_limit.admits(seconds):
            return None
        try:
            frame = self._decode(message.data)
        except BadFrameError as error:
            return Classified(self._name, Prediction(Status.BAD_FRAME, detail=str(error)), 0)
        prediction = self._pipeline.process(frame, seconds)
        return Classified(self._name, prediction, frame.header.stamp.sec * 10**9 + frame.header.stamp.nanosec)


def _batches(messages: Iterable[Message]) -> Iterator[list[Message]]:
    batch: list[Message] = []
    size = 0
    for message in messages:
        batch.append(message)
        size += len(message.data)
        if len(batch) == _BATCH_MESSAGES or size >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def classified_messages(
    bag: Bag, cabin: Cabin, other_topics: Collection[str]
) -> Iterator[tuple[Message, list[Classified]]]:
    """The messages of the cameras and of the other topics, each with what its cameras made of it."""
    cameras = [_Camera(cabin, name, bag) for name in cabin.cameras_in(bag)]
    pending: deque[tuple[list[Message], list[Future[Iterator[Classified | None]]]]] = deque()

    def oldest_batch() -> Iterator[tuple[Message, list[Classified]]]:
        batch, futures = pending.popleft()
        results = [(camera.topic, future.result()) for camera, future in zip(cameras, futures, strict=True)]
        for message in batch:
            own = (next(result) for topic, result in results if topic == message.topic)
            yield message, [classified for classified in own if classified]

    with ExitStack() as stack:
        threads = {camera: stack.enter_context(ThreadPoolExecutor(1)) for camera in cameras}
        for batch in _batches(bag.messages({*other_topics, *(camera.topic for camera in cameras)})):
            pending.append((batch, [thread.submit(camera.classify, batch) for camera, thread in threads.items()]))
            if len(pending) > _BATCHES_AHEAD:
                yield from oldest_batch()
        while pending:
            yield from oldest_batch()
