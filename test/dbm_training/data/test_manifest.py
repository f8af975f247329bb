import shutil
from dataclasses import replace

import pytest

from dbm_perception.errors import DbmError
from dbm_training.data.manifest import Sample, read_manifest, write_manifest

HEADER = "path,action,view,driver,split\n"


def test_what_is_written_is_read_back_after_a_move(source, touch, tmp_path):
    names = ["#1.jpg", "=cmd.jpg", 'a, "b".jpg', "ü/été.png"]
    touch(*names)
    samples = [Sample(str(source / name), "yawning", "side", "p1", "val", "m1", "run1") for name in names]
    write_manifest(samples, source / "manifest.csv")
    assert not any(line[0] in "#=" for line in (source / "manifest.csv").read_text(encoding="utf-8").splitlines())
    moved = shutil.move(source, tmp_path / "moved")
    expected = [replace(sample, path=str(moved / name)) for sample, name in zip(samples, names, strict=True)]
    assert read_manifest(moved / "manifest.csv").samples == expected


def test_a_manifest_in_a_linked_folder_finds_its_pictures(source, touch, tmp_path):
    touch("a.jpg", "deep/lists/keep")
    (tmp_path / "link").symlink_to(source / "deep" / "lists")
    samples = [Sample(str(source / "a.jpg"), "yawning", "side", "p1", "val")]
    write_manifest(samples, tmp_path / "link" / "manifest.csv")
    assert read_manifest(tmp_path / "link" / "manifest.csv").samples == samples


def test_a_spreadsheets_spelling_is_understood(source, touch):
    touch("a/1.jpg")
    text = "Drive one\r\nPath;Action;View;Driver;Split\r\na\\1.jpg;Normal Driving;Side;P01;Validation\r\n"
    (source / "m.csv").write_bytes(text.encode("utf-8-sig"))
    expected = Sample(str(source / "a" / "1.jpg"), "normal_driving", "side", "p01", "val")
    assert read_manifest(source / "m.csv").samples == [expected]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a.jpg,x,side,P01,train\nb.jpg,x,side,p01,test", "line 3: driver 'p01' is in two splits"),
        ("a.jpg,x,side,Zo\u00eb,train\nb.jpg,x,side,Zoe\u0308,test", "is in two splits"),
        ("a.jpg,x,side,p1,train\n./a.jpg,x,side,p2,test", "listed before with other values"),
        ("a.jpg,x,side,p1,holdout", "the split 'holdout'"),
        ("c.jpg,x,side,p1,test", "there is no file"),
        ("", "has no rows"),
    ],
)
def test_bad_rows_are_refused(source, touch, rows, cause):
    touch("a.jpg", "b.jpg")
    (source / "m.csv").write_text(HEADER + rows, encoding="utf-8")
    with pytest.raises(DbmError, match=cause):
        read_manifest(source / "m.csv")


def test_nothing_wrong_is_written_and_nothing_overwritten(source):
    sample = Sample(str(source / "a.jpg"), "yawning", "side", "p1", "val")
    with pytest.raises(DbmError, match="two splits"):
        write_manifest([sample, replace(sample, split="test")], source / "m.csv")
    with pytest.raises(DbmError, match="cannot hold the file name"):
        write_manifest([replace(sample, path=str(source / "a\n.jpg"))], source / "m.csv")
    assert not any(source.iterdir())
    (source / "m.csv").write_text("mine")
    with pytest.raises(DbmError, match="never overwritten"):
        write_manifest([sample], source / "m.csv")
    assert (source / "m.csv").read_text() == "mine"
