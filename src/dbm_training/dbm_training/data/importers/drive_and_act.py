"""Drive&Act: frames from the videos, for the fine-grained activities on the publishers' splits."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dbm_perception.errors import DbmError
from dbm_perception.progress import progress
from dbm_perception.tables import read_table
from dbm_training.data.importers.files import files_under, report_missing
from dbm_training.data.importers.names import Vocabulary, slug
from dbm_training.data.importers.video import jpeg_frames
from dbm_training.data.manifest import SPLITS, Sample, require_no_leak

_NUMBERS = ("participant_id", "annotation_id", "chunk_id", "frame_start", "frame_end")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chunk:
    """Up to three seconds of one activity in one video."""

    file_id: str
    """`vp5/run1_<date>.<camera>`: the video's folder, and its name without `.mp4`."""
    name: str
    frames: range
    action: str
    driver: str
    split: str

    @property
    def recording(self) -> str:
        return slug(self.file_id.rpartition(".")[0] or self.file_id)

    @property
    def camera(self) -> str:
        return self.file_id.rpartition(".")[2]


def read_chunks(table: Path, split: str) -> Iterator[Chunk]:
    for line, row in read_table(table, ("file_id", "activity", *_NUMBERS)):
        for column in _NUMBERS:
            # 1.000 may mean one or a thousand; 44.0 is how data frames write whole numbers.
            if not re.fullmatch(r"\d{1,9}(\.0)?", row[column]):
                raise DbmError(f"{table}, line {line}: {column} must be plain digits, not '{row[column]}'")
        driver, annotation, chunk, start, end = (int(float(row[column])) for column in _NUMBERS)
        if end < start:
            raise DbmError(f"{table}, line {line}: frame_end {end} is before frame_start {start}")
        frames, file_id = range(start, max(end, start + 1)), row["file_id"].replace("\\", "/")
        yield Chunk(file_id, f"{annotation}_{chunk}", frames, slug(row["activity"]), f"vp{driver}", split)


def _annotated(folder: Path, fold: int, vocabulary: Vocabulary) -> list[Chunk]:
    splits = {f"midlevel.chunks_90.split_{fold}.{split}.csv": split for split in SPLITS}
    tables = [table for table in files_under(folder, (".csv",)) if table.name in splits]
    chunks = list(dict.fromkeys(chunk for table in tables for chunk in read_chunks(table, splits[table.name])))
    if not chunks:
        raise DbmError(f"{folder} holds no rows of a midlevel.chunks_90.split_{fold}.*.csv: give --annotations")
    actions = vocabulary.actions({chunk.action for chunk in chunks})
    return [replace(chunk, action=actions[chunk.action]) for chunk in chunks if chunk.action in actions]


def _by_video(chunks: Sequence[Chunk], source: Path, skip_missing: bool) -> dict[Path, list[Chunk]]:
    videos = {f"{file.parent.name}/{file.stem}": file for file in files_under(source, (".mp4",))}
    # Each camera is a download of its own, so only a camera that is partly there is a fault.
    cameras = {chunk.camera for chunk in chunks if chunk.file_id in videos}
    if chunks and not cameras:
        raise DbmError(f"{source} holds no annotated video, such as <view>/{chunks[0].file_id}.mp4")
    if absent := {chunk.camera for chunk in chunks} - cameras:
        _log.warning("Left out the cameras without videos: %s", ", ".join(sorted(absent)))
    wanted = {chunk.file_id for chunk in chunks if chunk.camera in cameras}
    report_missing(sorted(f"{file_id}.mp4" for file_id in wanted - set(videos)), "annotated videos", skip_missing)
    grouped = defaultdict(list)
    for chunk in chunks:
        if chunk.file_id in videos:
            grouped[videos[chunk.file_id]].append(chunk)
    return grouped


def _frames(video: Path, chunks: Sequence[Chunk], count: int, out: Path) -> list[tuple[int, Sample]]:
    """Evenly spread over each chunk, away from its ends, where the activity changes. In the video's order."""
    view, frames = slug(video.absolute().parent.parent.name), {}
    for chunk in chunks:
        for index in range(count):
            number = chunk.frames[(2 * index + 1) * len(chunk.frames) // (2 * count)]
            path = out / view / chunk.recording / f"{number:06d}_{chunk.action}.jpg"
            moment = f"{chunk.recording}_{chunk.name}_{index}"
            frames[number, path] = Sample(
                str(path), chunk.action, view, chunk.driver, chunk.split, moment, chunk.recording
            )
    return [(number, sample) for (number, _), sample in sorted(frames.items())]


def import_drive_and_act(
    source: Path,
    annotations: Path,
    fold: int,
    frames_per_chunk: int,
    vocabulary: Vocabulary,
    skip_missing: bool,
    out: Path,
) -> list[Sample]:
    """Writes the frames under `out`."""
    chunks = _annotated(annotations, fold, vocabulary)
    require_no_leak(Sample(chunk.file_id, chunk.action, "", chunk.driver, chunk.split) for chunk in chunks)
    samples = []
    for video, own in progress(_by_video(chunks, source, skip_missing).items(), "Videos"):
        frames = _frames(video, own, frames_per_chunk, out)
        for (_, sample), jpeg in zip(frames, jpeg_frames(video, [number for number, _ in frames]), strict=True):
            Path(sample.path).parent.mkdir(parents=True, exist_ok=True)
            Path(sample.path).write_bytes(jpeg)
            samples.append(sample)
    return samples
