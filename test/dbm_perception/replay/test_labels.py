from pathlib import Path

import pytest

from dbm_perception.errors import DbmError
from dbm_perception.model.actions import BUILT_IN_KINDS
from dbm_perception.replay.labels import read_labels
from dbm_perception.tables import read_table, write_table

BAG = Path("monday/drive")


@pytest.fixture
def read(tmp_path):
    def read(text, bags=(BAG,), encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        found = read_labels(tmp_path / "labels.csv", bags, BUILT_IN_KINDS)
        return [[label[:3] for label in labels.spans] for labels in found.values()]

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("start,end,action\n0,62.5,normal_driving\n62.5,70,texting_left\n", "utf-8"),
        ("Start;End;Action\r\n;;\r\n0;62,5;Normal Driving\r\n\r\n62,5;70;TEXTING_LEFT\r\n", "utf-8-sig"),
        ("action\tstart\tend\ntexting-left\t1:02.5\t00:01:10\nnormal_driving\t0:00\t01:02,5\n", "utf-16"),
        ("start,end,action\n0,30,normal_driving\n30,62.5,normal_driving\n62.5 s,7E+01,texting_left", "cp1252"),
    ],
)
def test_spreadsheets_give_the_same_labels(read, text, encoding):
    assert read(text, encoding=encoding) == [[(0, 62.5, "normal_driving"), (62.5, 70, "texting_left")]]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("4,9,sleeping", "line 3: 'sleeping' from 4 s overlaps 'yawning' in line 2"),
        ("5,9,txting_left", "line 3: unknown action 'txting_left'; did you mean 'texting_left'"),
        ("9,5,sleeping", "line 3: the end, 5, is not after"),
        ("5,nan,sleeping", "line 3: 'nan' is not a time"),
        ("#VALUE!,9,sleeping", "line 3: '#VALUE!' is not a time"),
        ("-1,0,sleeping", "line 3: '-1' is not a time"),
        ("5,1:75,sleeping", "line 3: '1:75' is not a time"),
    ],
)
def test_a_bad_row_is_named(read, row, message):
    with pytest.raises(DbmError, match=message):
        read(f"start,end,action\n0,5,yawning\n{row}\n")


def test_rows_go_to_the_bag_that_they_name(read):
    text = "start,end,action,bag\n0,5,yawning,monday/drive/\n0,6,sleeping,Night\n0,7,sleeping,elsewhere\n"

    assert read(text, [BAG, Path("night.mcap")]) == [[(0, 5, "yawning")], [(0, 6, "sleeping")]]
    with pytest.raises(DbmError, match="has no row for other"):
        read(text, [Path("other")])


@pytest.mark.parametrize("bag", ["", "drive"])
def test_a_row_that_fits_two_bags_is_refused(read, bag):
    with pytest.raises(DbmError, match="line 2: the row fits both"):
        read(f"start,end,action,bag\n0,5,yawning,{bag}\n", [BAG, Path("friday/drive")])


def test_written_text_is_no_formula_and_reads_back(tmp_path):
    names = ["=1+1", "'=1", "@a", "-b", "o'clock", 'a,"b"']
    write_table(tmp_path / "table.csv", ["name", "number"], [(name, -1) for name in names])

    assert (tmp_path / "table.csv").read_text().splitlines()[1] == "'=1+1,-1"
    assert [row["name"] for _, row in read_table(tmp_path / "table.csv", ["name"])] == names
