"""Small camera bags and parameter files."""

import json

import numpy as np
from rosbags.rosbag2 import CompressionFormat, Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from support.pictures import encoded, image_fields, picture_of

SIDE, FRONT = "/cabin/side/image_raw", "/cabin/front/image_raw/compressed"
SPEED = "/vehicle/speed"
START = 1_700_000_000 * 10**9
STORE = get_typestore(Stores.ROS2_JAZZY)


def _camera_message(topic, picture, nanoseconds):
    stamp = STORE.types["builtin_interfaces/msg/Time"](*divmod(nanoseconds, 10**9))
    header = STORE.types["std_msgs/msg/Header"](stamp, "cabin")
    if topic.endswith("/compressed"):
        return STORE.types["sensor_msgs/msg/CompressedImage"](header, "jpeg", np.frombuffer(encoded(picture), np.uint8))
    fields = image_fields(picture)
    return STORE.types["sensor_msgs/msg/Image"](header, **fields | {"data": np.frombuffer(fields["data"], np.uint8)})


def write_bag(path, script, topics=(SIDE, FRONT), rate=10, speed=None, storage=StoragePlugin.MCAP, picture=picture_of):
    """`script` lists (action, seconds); `speed` is in m/s; `picture(action, index)` gives each RGB frame."""
    actions = [action for action, seconds in script for _ in range(round(seconds * rate))]
    connections = {}
    with Writer(path, version=8, storage_plugin=storage) as bag:
        for index, action in enumerate(actions):
            now = START + round(index / rate * 1e9)
            messages = {
                topic: _camera_message(topic, picture(action, index + 7 * camera), now)
                for camera, topic in enumerate(topics)
            }
            if speed is not None:
                messages[SPEED] = STORE.types["std_msgs/msg/Float32"](speed)
            for topic, message in messages.items():
                if topic not in connections:
                    connections[topic] = bag.add_connection(topic, message.__msgtype__, typestore=STORE)
                bag.write(connections[topic], now, STORE.serialize_cdr(message, message.__msgtype__))
    return path


def write_config(path, nodes=None, **parameters):
    """A parameter file for the cameras `side` and `front`. `nodes` adds sections by node name."""
    shared = {"cameras": ["side", "front"], "camera": {"side": {"topic": SIDE}, "front": {"topic": FRONT}}} | parameters
    sections = {"/**": shared, **(nodes or {})}
    path.write_text(json.dumps({name: {"ros__parameters": block} for name, block in sections.items()}, default=str))
    return path


def write_labels(path, script):
    """The labels of a script as `write_bag` takes it; an action of None is left unlabelled."""
    ends = np.cumsum([seconds for _, seconds in script])
    rows = [
        f"{end - seconds:g},{end:g},{action}" for (action, seconds), end in zip(script, ends, strict=True) if action
    ]
    path.write_text("\n".join(["start,end,action", *rows, ""]))
    return path


def write_labelled_bag(path, script, labels=None, **options):
    """`labels` is another script, for a model that is wrong."""
    write_labels(write_bag(path, script, **options) / "labels.csv", labels or script)
    return path


def copy_bag(
    source, target, change=lambda *message: [message], storage=StoragePlugin.MCAP, compression=None, store=STORE
):
    """`change(topic, type_name, time, data)` gives the messages to write in place of each."""
    writer, connections = Writer(target, version=8, storage_plugin=storage), {}
    if compression:
        writer.set_compression(compression, CompressionFormat.ZSTD)
    with Reader(source) as reader, writer:
        for connection, received, original in reader.messages():
            for topic, type_name, time, data in change(connection.topic, connection.msgtype, received, original):
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, type_name, typestore=store)
                writer.write(connections[topic], time, data)
    return target
