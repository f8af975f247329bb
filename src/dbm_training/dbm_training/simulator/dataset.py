"""Writes labelled frames: many drivers, each in a few cabins and outfits, seen by several cameras at once."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict, dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from numpy.random import Generator

from dbm_perception.atomic import require_unused
from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS, NORMAL_DRIVING
from dbm_perception.progress import progress
from dbm_training.data.manifest import COLUMNS
from dbm_training.simulator.behaviour.actions import sample_pose
from dbm_training.simulator.chance import chance, pick
from dbm_training.simulator.graphics.lighting import Lighting
from dbm_training.simulator.graphics.renderer import shared_renderer
from dbm_training.simulator.graphics.sensor import obstruct
from dbm_training.simulator.human.body import Body
from dbm_training.simulator.scene import Scene, View, encode_jpeg
from dbm_training.simulator.vehicle.cameras import DEFAULT_CAMERAS, check_cameras

_EMPTY_SEAT = "empty_seat"
# Normal driving comes four times: it has the widest range of poses, and each miss is a false alert.
_DECK = (*DRIVER_100_ACTIONS, *[NORMAL_DRIVING] * 3, _EMPTY_SEAT)
_MOMENTS_PER_SCENE = 3
_NIGHT_SHARE = 0.12
_OBSTRUCTED_SHARE = 0.03
# Training gains more from new poses than from more views of one. Public data is mostly filmed from the side.
_SIDE_CAMERA_SHARE, _OTHER_CAMERA_SHARE = 0.95, 0.38
_HELD_OUT_EVERY = 20
_DRIVERS_PER_MANIFEST_UPDATE = 25
_JPEG_QUALITY = 88

Row = dict[str, str]


@dataclass(frozen=True)
class _Recipe:
    """All that a driver's frames depend on, besides the driver's number."""

    seed: int
    moments_per_driver: int
    cameras: list[str]


def write_dataset(
    out: Path,
    *,
    drivers: int,
    seed: int,
    moments_per_driver: int = len(_DECK),
    cameras: Sequence[str] = DEFAULT_CAMERAS,
    workers: int = 1,
) -> Path:
    """Renders the drivers that `out` does not hold yet, and returns the path of its manifest."""
    check_cameras(cameras)
    if min(drivers, moments_per_driver, workers) < 1 or seed < 0:
        raise DbmError("drivers, moments and workers must each be 1 or more, and the seed 0 or more")
    shared_renderer()  # so that missing Mesa is reported before anything is written
    recipe = _Recipe(seed, moments_per_driver, list(cameras))
    _claim_folder(out, recipe)

    finished = {int(table.parent.name): _read_rows(table) for table in out.glob("drivers/*/frames.csv")}
    pending = [driver for driver in range(drivers) if driver not in finished]
    rendered = zip(pending, _render_drivers(out, recipe, pending, workers), strict=True)
    for driver, rows in progress(rendered, "drivers", total=drivers, done=drivers - len(pending)):
        finished[driver] = rows
        if len(finished) % _DRIVERS_PER_MANIFEST_UPDATE == 0:
            _write_lists(out, finished)
    return _write_lists(out, finished)


def split_of(driver: int) -> str:
    return {1: "val", 2: "test"}.get(driver % _HELD_OUT_EVERY, "train")


def _claim_folder(out: Path, recipe: _Recipe) -> None:
    record, settings = out / "recipe.json", json.dumps(asdict(recipe))
    if not record.is_file():
        require_unused(out)
        out.mkdir(parents=True, exist_ok=True)
        record.write_text(settings)
    elif record.read_text() != settings:
        raise DbmError(f"{out} was rendered with {record.read_text()}: repeat those or choose another folder")


def _render_drivers(out: Path, recipe: _Recipe, drivers: list[int], workers: int) -> Iterator[list[Row]]:
    render = partial(_render_driver, out, recipe)
    if workers == 1:
        yield from map(render, drivers)
    else:
        # An OpenGL context does not survive a fork.
        with ProcessPoolExecutor(workers, mp_context=get_context("spawn")) as pool:
            yield from pool.map(render, drivers)


def _render_driver(out: Path, recipe: _Recipe, driver: int) -> list[Row]:
    rng, renderer = np.random.default_rng([recipe.seed, driver]), shared_renderer()
    folder, split = Path("drivers", f"{driver:05d}"), split_of(driver)
    (out / folder).mkdir(parents=True, exist_ok=True)
    body, name = Body(rng), f"sim{recipe.seed}_{driver:05d}"
    rows = []
    for moment, action in enumerate(np.resize(rng.permutation(_DECK), recipe.moments_per_driver).tolist()):
        if moment % _MOMENTS_PER_SCENE == 0:
            night = chance(rng, _NIGHT_SHARE)
            scene = Scene(rng, body, night=night)
        pose = None if action == _EMPTY_SEAT else sample_pose(rng, action, body, scene.layout)
        renderer.load(scene.meshes(pose), Lighting.sample(rng, night=night))
        for camera in _some_cameras(rng, recipe.cameras) if split == "train" else recipe.cameras:
            picture = View.sample(rng, camera, scene.layout, night=night).film(renderer, rng)
            if chance(rng, _OBSTRUCTED_SHARE):
                picture = obstruct(picture, rng)
            path = folder / f"{moment:03d}_{camera}.jpg"
            (out / path).write_bytes(encode_jpeg(picture, _JPEG_QUALITY))
            cells = dict(zip(COLUMNS, (path.as_posix(), action, camera, name, split), strict=True))
            rows.append(cells | {"moment": f"{name}_{moment:03d}"})
    # Written last: it marks the driver as finished.
    _write_rows(out / folder / "frames.csv", [*COLUMNS, "moment"], rows)
    return rows


def _some_cameras(rng: Generator, cameras: list[str]) -> list[str]:
    chosen = [name for name in cameras if chance(rng, _SIDE_CAMERA_SHARE if name == "side" else _OTHER_CAMERA_SHARE)]
    return chosen or [pick(rng, cameras)]


def _write_lists(out: Path, finished: dict[int, list[Row]]) -> Path:
    rows = [row for driver in sorted(finished) for row in finished[driver]]
    manifest = out / "manifest.csv"
    _write_rows(out / "empty.csv", ["path"], (row for row in rows if row["action"] == _EMPTY_SEAT))
    _write_rows(manifest, [*COLUMNS, "moment"], (row for row in rows if row["action"] != _EMPTY_SEAT))
    return manifest


def _read_rows(table: Path) -> list[Row]:
    with table.open(newline="") as stream:
        return list(csv.DictReader(stream))


def _write_rows(table: Path, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Atomically, so that training can read a render that is still going on."""
    draft = table.with_suffix(".part")
    with draft.open("w", newline="") as stream:
        writer = csv.DictWriter(stream, columns, extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    draft.replace(table)
