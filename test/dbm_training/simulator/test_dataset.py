from collections import defaultdict

import cv2
import pytest

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import DRIVER_100_ACTIONS
from dbm_training.data.manifest import read_manifest, read_picture_list
from dbm_training.simulator.dataset import write_dataset
from dbm_training.simulator.vehicle.cameras import DEFAULT_CAMERAS

pytestmark = pytest.mark.usefixtures("renderer")
TINY = {"seed": 5, "moments_per_driver": 2, "cameras": ["side"]}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def manifest(renderer, tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("frames"), drivers=3, seed=0)


def test_three_drivers_give_every_split_every_action(manifest):
    dataset = read_manifest(manifest)
    for split in ("train", "val", "test"):
        assert {sample.action for sample in dataset.split(split)} == set(DRIVER_100_ACTIONS)
    assert cv2.imread(dataset.samples[0].path).shape == (240, 320, 3)


def test_held_out_moments_have_one_action_and_all_cameras(manifest):
    dataset, moments = read_manifest(manifest), defaultdict(list)
    for sample in dataset.split("val") + dataset.split("test"):
        moments[sample.moment].append(sample)
    assert len(moments) == 50
    for samples in moments.values():
        assert tuple(sample.view for sample in samples) == DEFAULT_CAMERAS
        assert len({sample.action for sample in samples}) == 1


def test_empty_seats_are_listed_apart(manifest):
    empty = set(read_picture_list(manifest.with_name("empty.csv")))
    assert empty
    assert empty.isdisjoint(sample.path for sample in read_manifest(manifest).samples)


def test_an_interrupted_render_resumes_to_the_same_files(tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    write_dataset(whole, drivers=3, **TINY)
    write_dataset(resumed, drivers=2, **TINY)
    (resumed / "drivers/00000/frames.csv").unlink()
    finished = resumed / "drivers/00001/000_side.jpg"
    written = finished.stat().st_mtime_ns

    write_dataset(resumed, drivers=3, **TINY)

    assert contents(resumed) == contents(whole)
    assert finished.stat().st_mtime_ns == written


def test_the_files_do_not_depend_on_the_number_of_workers(tmp_path):
    for workers in (1, 2):
        write_dataset(tmp_path / str(workers), drivers=2, workers=workers, **TINY)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")


def test_another_seed_gives_other_pictures(tmp_path):
    pictures = set()
    for seed in (1, 2):
        write_dataset(tmp_path / str(seed), drivers=1, seed=seed, moments_per_driver=1, cameras=["overhead"])
        pictures.add((tmp_path / str(seed) / "drivers/00000/000_overhead.jpg").read_bytes())
    assert len(pictures) == 2


def test_a_folder_is_not_extended_with_other_settings(manifest):
    with pytest.raises(DbmError, match='"seed": 0'):
        write_dataset(manifest.parent, drivers=4, seed=1)


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "manifest.csv").write_text("mine")
    with pytest.raises(DbmError, match="never overwritten"):
        write_dataset(tmp_path, drivers=1, seed=0)
    assert (tmp_path / "manifest.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [({"cameras": ["rear"]}, "front_left"), ({"cameras": []}, "one or more"), ({"drivers": 0}, "1 or more")],
)
def test_bad_settings_are_named(tmp_path, mistake, cause):
    with pytest.raises(DbmError, match=cause):
        write_dataset(tmp_path, **{"drivers": 1, "seed": 0} | mistake)
