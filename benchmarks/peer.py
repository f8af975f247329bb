"""The usual design, to compare with: an rclpy node for each camera, running GhostNet, and a fusion node.

It gets DBM's allocator and thread settings and the fastest resize, and does no checking of pictures or alerting.
`sink` only receives frames: that is the cost of the transport.
"""

import argparse
import contextlib
from collections.abc import Callable
from typing import Any

from dbm_perception.process import avoid_thread_pools, keep_freed_memory

avoid_thread_pools()
keep_freed_memory(64 << 20)

import numpy as np  # noqa: E402
import rclpy  # noqa: E402
from dbm_msgs.msg import DriverState, ViewPrediction  # noqa: E402
from rclpy.executors import ExternalShutdownException  # noqa: E402
from rclpy.node import Node  # noqa: E402
from rclpy.qos import QoSProfile  # noqa: E402
from sensor_msgs.msg import CompressedImage, Image  # noqa: E402

SIDE, FEATURES, VIEWS, ACTIONS, HIDDEN = 224, 1280, 4, 22, 65
_NEWEST = QoSProfile(depth=1)


def load_network(runtime: str, model: str) -> tuple[Callable[[Any], Any], Any]:
    """A function from the input tensor to the features, and the input's type."""
    if runtime == "openvino":
        import openvino

        network = openvino.Core().compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": 1, "ENABLE_CPU_PINNING": False})
        request = network.create_infer_request()
        return lambda tensor: request.infer(tensor, share_inputs=True)[0], network.input().element_type.to_dtype()
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model, num_threads=1)
    interpreter.allocate_tensors()
    source, result = interpreter.get_input_details()[0], interpreter.get_output_details()[0]

    def infer(tensor: Any) -> Any:
        interpreter.set_tensor(source["index"], tensor)
        interpreter.invoke()
        return interpreter.get_tensor(result["index"])

    return infer, source["dtype"]


def _softmax(logits: Any) -> Any:
    exponentials = np.exp(logits - logits.max())
    return exponentials / exponentials.sum()


def _subscribe(node: Node, topic: str, callback: Callable[[Any], None]) -> None:
    node.create_subscription(CompressedImage if topic.endswith("compressed") else Image, topic, callback, _NEWEST)


def camera(node: Node, runtime: str, model: str, topic: str) -> None:
    import cv2

    infer, input_type = load_network(runtime, model)
    levels = (np.arange(256) - 128).astype(input_type)
    rng = np.random.default_rng(0)
    view, queries, action, hidden = (
        rng.standard_normal((rows, FEATURES), np.float32) / FEATURES for rows in (VIEWS, VIEWS, ACTIONS, HIDDEN)
    )
    publisher = node.create_publisher(ViewPrediction, "view_predictions", 10)

    def on_frame(frame: Any) -> None:
        data = np.frombuffer(frame.data, np.uint8)
        raw = isinstance(frame, Image)
        picture: Any = data.reshape(frame.height, frame.width, 3) if raw else cv2.imdecode(data, cv2.IMREAD_COLOR)
        tensor = cv2.LUT(cv2.cvtColor(cv2.resize(picture, (SIDE, SIDE)), cv2.COLOR_BGR2RGB), levels)
        features = infer(tensor[None]).ravel().astype(np.float32)
        features *= _softmax(view @ features) @ queries
        probabilities = _softmax(action @ features / (1 + np.maximum(hidden @ features, 0).mean()))
        publisher.publish(ViewPrediction(header=frame.header, camera=topic, probabilities=probabilities.tolist()))

    _subscribe(node, topic, on_frame)


def fusion(node: Node) -> None:
    publisher, latest = node.create_publisher(DriverState, "driver_state", 10), {}

    def on_prediction(prediction: ViewPrediction) -> None:
        latest[prediction.camera] = prediction.probabilities
        fused = np.mean(list(latest.values()), axis=0)
        publisher.publish(DriverState(frame_stamp=prediction.header.stamp, confidence=float(fused.max())))

    node.create_subscription(ViewPrediction, "view_predictions", on_prediction, 16)


def sink(node: Node, *topics: str) -> None:
    for topic in topics:
        _subscribe(node, topic, lambda frame: None)


def main() -> None:
    roles: dict[str, Callable[..., None]] = {"camera": camera, "fusion": fusion, "sink": sink}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("namespace")
    parser.add_argument("role", choices=roles)
    parser.add_argument("details", nargs="*")
    arguments = parser.parse_args()
    rclpy.init()
    node = Node(f"peer_{arguments.role}", namespace=arguments.namespace)
    roles[arguments.role](node, *arguments.details)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
