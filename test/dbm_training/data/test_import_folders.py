"""Class folders, and the data sets that come as such: State Farm, AUC and EZZ2021."""

import subprocess
import sys

import pytest

from dbm_training.data.manifest import SPLITS, read_manifest


def drivers(data):
    return [{sample.driver for sample in data.split(split)} for split in SPLITS]


def column(data, name):
    return [getattr(sample, name) for sample in data.samples]


def test_without_drivers_all_rows_are_test_rows(touch, source, imported, capsys):
    touch("Safe Driving/1.JPG", "=Knitting!/2.png", "Safe Driving/._1.JPG", ".cache/3.jpg", "Safe Driving/notes.txt")
    (source / "Safe Driving" / "loop").symlink_to(source)
    data = imported("folders", "--action", "Safe Driving=normal_driving")
    assert column(data, "action") == ["knitting", "normal_driving"]
    assert drivers(data) == [set(), set(), {"unknown"}]
    assert "names no drivers" in capsys.readouterr().err
    assert len(imported("folders", "--action", "safe_driving=normal_driving", "--built-in-only").samples) == 1


def test_names_in_any_script_stay_whole(touch, imported):
    touch("ba\u0302iller/1.jpg", "किताब/1.jpg")
    assert column(imported("folders"), "action") == ["b\u00e2iller", "किताब"]


@pytest.mark.parametrize(("count", "sizes"), [(1, [0, 0, 1]), (2, [1, 1, 0]), (3, [1, 1, 1]), (11, [7, 2, 2])])
def test_drivers_are_split_the_same_way_each_time(touch, imported, count, sizes):
    touch(*(f"P{driver}/Side/day/yawning/1.jpg" for driver in range(count)))
    data = imported("folders", "--layout", "driver/view/*/action")
    assert list(map(len, drivers(data))) == sizes
    assert set(column(data, "view")) == {"side"}
    assert imported("folders", "--layout", "driver/view/*/action") == data


def test_one_driver_can_be_all_for_training(touch, imported):
    touch("p1/yawning/1.jpg")
    assert column(imported("folders", "--layout", "driver/action", "--val-drivers", "--test-drivers"), "split") == [
        "train"
    ]


def test_drivers_can_be_found_in_file_names_and_chosen(touch, imported):
    touch(*(f"yawning/{name}_{frame}.jpg" for name in ("Ana", "Bo", "Cy") for frame in (1, 2)))
    data = imported("folders", "--driver-pattern", r"/(\w+)_\d", "--val-drivers", "Bo", "--test-drivers")
    assert drivers(data) == [{"ana", "cy"}, {"bo"}, set()]


def test_split_folders_need_drivers_or_trust(touch, imported, refusal):
    touch("train/yawning/p1_1.jpg", "valid/yawning/p1_2.jpg")
    layout = ("--layout", "split/action")
    assert "one person may be in two" in refusal("folders", *layout)
    assert "driver 'p1' is in two splits" in refusal("folders", *layout, "--driver-pattern", r"p\d")
    assert drivers(imported("folders", *layout, "--trust-splits")) == [{"unknown_train"}, {"unknown_val"}, set()]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("", "does not lie in folders laid out as action"),
        ("--layout person/action", "--layout person/action: needs action"),
        ("--layout split/action", "the split 'p1' is none of"),
        ("--layout */action --driver-pattern q.", "finds no driver"),
        ("--layout */action --test-drivers p1", "need a source with driver ids"),
        ("--layout driver/action --test-drivers p9", "no driver 'p9'"),
        ("--layout driver/action --test-drivers p1 --val-drivers P1", "both val and test"),
        ("--layout driver/action --action nitting=yawning", "no such class"),
        ("--layout driver/action --action knitting=a --action knitting=b", "given twice"),
        ("--layout driver/action --built-in-only", "no picture is left"),
    ],
)
def test_mistakes_are_named(touch, refusal, options, cause):
    touch("p1/knitting/1.jpg")
    assert cause in refusal("folders", *options.split())


def test_ezz2021_takes_the_ten_classes_at_any_depth(touch, imported, refusal):
    touch("a/b/C0/1.jpg", "c6/1.jpg")
    assert column(imported("ezz2021"), "action") == ["normal_driving", "eating_drinking"]
    touch("c10/1.jpg")
    assert "'c10' is no class of this data set" in refusal("ezz2021")


def test_auc_v2_keeps_its_split_by_driver(touch, imported):
    touch("Camera 1/train/c1/1.jpg", "Camera 2/test/c9/1.jpg")
    rows = [(sample.action, sample.view, sample.split) for sample in imported("auc").samples]
    assert rows == [("texting_right", "camera_1", "train"), ("talking_to_passenger", "camera_2", "test")]
    assert column(imported("auc", "--test-as-val"), "split") == ["train", "val"]


def test_auc_v1_is_never_for_training(touch, source, imported, refusal):
    assert "holds neither" in refusal("auc")
    touch("Drive Safe/1.jpg", "Hair & Makeup/2.jpg")
    assert column(imported("auc"), "split") == ["test", "test"]
    (source / "Test_data_list.csv").write_text("Image,Label\n/distracted.driver/Hair & Makeup/2.jpg,8\n")
    assert column(imported("auc"), "action") == ["hair_makeup"]
    assert "same people" in refusal("auc", "--test-as-val")


def test_half_a_download_is_refused_unless_allowed(touch, source, imported, refusal):
    touch("imgs/train/c4/img_1.jpg")
    (source / "driver_imgs_list.csv").write_text("subject,classname,img\np1,c4,img_1.jpg\np2,c0,img_2.jpg\n")
    assert "missing: 1, the first being" in refusal("state-farm")
    assert column(imported("state-farm", "--skip-missing"), "action") == ["phone_call_left"]


def test_real_state_farm_gives_the_reference_manifest(shared_data, imported):
    reference = read_manifest(shared_data / "state_farm" / "manifest.csv")
    _, val, test = drivers(reference)
    data = imported("state-farm", "--val-drivers", *val, "--test-drivers", *test, folder=shared_data / "state_farm")
    for name in ("path", "action", "driver", "split"):
        assert column(data, name) == column(reference, name)


def test_importing_loads_no_pytorch():
    code = "import sys, dbm_training.cli.import_; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
