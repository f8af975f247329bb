import os
import subprocess
from collections import Counter

import pytest

from dbm_training.data.importers.driver_100 import import_driver_100
from dbm_training.data.manifest import SPLITS, require_no_leak

# P002 trains by day and is tested by night; P003 validates by day and trains by night.
DRIVERS = {"Day": (["P001", "P002"], ["P003"], ["P004"]), "Night": (["P001", "P003"], ["P005"], ["P002"])}


@pytest.fixture
def lists(source, touch):
    folder = source / "data-splits" / "Traditional-setting"
    for time, by_split in DRIVERS.items():
        for camera in range(1, 5):
            (folder / time / f"Cam{camera}").mkdir(parents=True)
            for split, drivers in zip(SPLITS, by_split, strict=True):
                files = [f"C10_Look_Right/{driver}_V1_S1_01.jpg" for driver in drivers]
                touch(*(f"{time}_RGB/Cam{camera}/{file}" for file in files))
                rows = "".join(f"7\t{file}\t9\r\n" for file in [*files, files[0].replace(".jpg", ".tmp")])
                (folder / time / f"Cam{camera}" / f"{time[0]}{camera}_{split}.txt").write_text(rows)
    return folder


def test_one_time_of_day_keeps_the_official_splits(lists, imported):
    data = imported("100-driver", "--time", "night", "--cameras", 2, 4)
    assert (data.views, data.actions) == (["n2", "n4"], ["looking_right"])
    assert {sample.driver for sample in data.split("train")} == {"p001", "p003"}
    assert all(f"Night_RGB/Cam{sample.view[1]}/" in sample.path for sample in data.samples)


def test_day_and_night_together_leak_no_driver(lists, imported):
    data = imported("100-driver", "--time", "both", "--cameras", 1)
    assert data.views == ["cam1"]
    assert [[sample.driver for sample in data.split(split)] for split in SPLITS] == [
        ["p001", "p001"],
        ["p003", "p005"],
        ["p004", "p002"],
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0\tC10_Look_Right/P001_V1_S1_01.jpg\t9", "driver 'p001' is in two splits"),
        ("0\tC10_Look_Right/P004_V1_S1_01.jpg\t0", "D1_test.txt, line 1"),
        ("0\tC23_Other/P004_V1_S1_01.jpg\t22", "D1_test.txt, line 1"),
        ("0\tC10_Look_Right/P004_V1_S1_02.jpg\t9", "listed pictures missing: 1"),
    ],
)
def test_a_changed_list_is_refused(lists, refusal, row, cause):
    (lists / "Day" / "Cam1" / "D1_test.txt").write_text(row)
    assert cause in refusal("100-driver")


def test_folders_that_are_not_found_can_be_named(lists, source, imported, refusal):
    moved = lists.rename(source / "lists")
    assert "give --splits" in refusal("100-driver")
    pictures = (source / "Day_RGB").rename(source / "sunny")
    assert "name one with --day-folder" in refusal("100-driver", "--splits", moved)
    assert len(imported("100-driver", "--splits", moved, "--day-folder", pictures).samples) == 16


def test_the_real_lists_whole(shared_data, source, monkeypatch):
    subprocess.run(["tar", "xf", shared_data / "100_driver" / "traditional_splits.tar.xz", "-C", source], check=True)
    monkeypatch.setattr(os.path, "isfile", lambda path: True)  # in place of 470,000 pictures
    samples = import_driver_100(source, source, {"day": source / "D", "night": source / "N"}, (1, 2, 3, 4), False)
    require_no_leak(samples)
    official_test_rows = sum(table.read_text().count(".jpg") for table in source.rglob("*_test.txt"))
    assert Counter(sample.split for sample in samples)["test"] == official_test_rows
    assert len({sample.driver for sample in samples}) == 100
    actions = {os.path.basename(os.path.dirname(sample.path)): sample.action for sample in samples}
    assert len(set(actions.values())) == 22
    assert (actions["C2_Sleep"], actions["C19_Operate_GPS"]) == ("sleeping", "operating_gps")
