import shutil
import sqlite3
from contextlib import closing

import pytest
from rosbags.rosbag2 import CompressionMode, StoragePlugin

from dbm_perception.errors import DbmError
from dbm_perception.replay.bag import open_bag
from support.bags import START, copy_bag

MCAP, SQLITE = StoragePlugin.MCAP, StoragePlugin.SQLITE3


def read(path):
    with open_bag(path) as bag:
        return list(bag.messages(bag.topics)), bag.damage


def storage_file(bag):
    return next(bag.glob(f"{bag.name}.*"))


@pytest.mark.parametrize(
    ("storage", "compression"),
    [(SQLITE, None), (SQLITE, CompressionMode.FILE), (MCAP, CompressionMode.MESSAGE), (MCAP, CompressionMode.STORAGE)],
)
def test_every_form_holds_the_same_messages_as_a_folder_and_as_a_file(texting_bag, tmp_path, storage, compression):
    bag = copy_bag(texting_bag, tmp_path / "bag", storage=storage, compression=compression)
    whole = read(texting_bag)

    assert len(whole[0]) == 220
    assert read(bag) == read(storage_file(bag)) == whole


@pytest.mark.parametrize(
    ("storage", "compression"),
    [(MCAP, None), (MCAP, CompressionMode.STORAGE), (SQLITE, None), (SQLITE, CompressionMode.FILE)],
)
@pytest.mark.parametrize("zeros", [0, 100_000])
def test_a_power_loss_leaves_the_first_part(texting_bag, tmp_path, storage, compression, zeros):
    bag = copy_bag(texting_bag, tmp_path / "bag", storage=storage, compression=compression)
    file = storage_file(bag)
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 6 // 10] + bytes(zeros))
    (bag / "metadata.yaml").unlink()

    messages, damage = read(bag)

    assert 100 < len(messages) < 140
    assert messages[:100] == read(texting_bag)[0][:100]
    assert "cut off or damaged, and can be read up to" in damage[-1]


def test_messages_that_are_only_in_sqlites_log_are_read(texting_bag, tmp_path):
    file = storage_file(copy_bag(texting_bag, tmp_path / "bag", storage=SQLITE))
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("INSERT INTO messages VALUES (NULL, 1, ?, x'0001')", [START + 20 * 10**9])
        database.commit()
        crashed = shutil.copytree(file.parent, tmp_path / "crashed")

    assert read(crashed)[0][-1].received == START + 20 * 10**9


def test_split_files_come_in_the_order_of_time_not_of_name(texting_bag, tmp_path):
    (tmp_path / "split").mkdir()
    for name, is_first in (("split_9", True), ("split_10", False)):

        def half(*message, is_first=is_first):
            return [message] * ((message[2] < START + 5 * 10**9) == is_first)

        shutil.move(storage_file(copy_bag(texting_bag, tmp_path / name, half)), tmp_path / "split")

    assert read(tmp_path / "split")[0] == read(texting_bag)[0]


@pytest.mark.parametrize(("name", "count"), [("talker", 20), ("wbag", 6074)])
def test_rosbag2s_own_bags_are_read_whole(shared_data, name, count):
    for storage in ("mcap", "sqlite3"):
        messages, damage = read(shared_data / "rosbag2" / f"{storage}_{name}")
        assert (len(messages), damage) == (count, [])


@pytest.mark.parametrize(("name", "holds"), [("mcap_talker", "/topic (std_msgs/msg/String)"), ("empty", "nothing")])
def test_a_bag_without_a_camera_says_what_it_holds(shared_data, evaluate, name, holds):
    run = evaluate(shared_data / "rosbag2" / name)

    assert run.status == 1
    assert "has no camera topic" in run.errors
    assert holds in run.errors
    assert not run.out.exists()


def test_what_is_no_bag_is_named(tmp_path):
    with pytest.raises(DbmError, match="not a ROS 2 bag"):
        read(tmp_path)
    with pytest.raises(DbmError, match="no such file"):
        read(tmp_path / "missing")
