"""The peer's network in each form. GhostNet has random weights here: they change no timing."""

import subprocess
import sys
import timeit
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from peer import SIDE, load_network

FOLDER = Path(__file__).resolve().parents[1] / "build" / "ghostnet"
FORMS = {"litert": ("float.tflite", "int8.tflite"), "openvino": ("float.xml", "int8.xml")}


def _export() -> None:
    import nncf
    import openvino
    import torch

    from dbm_training.export.convert import float_model
    from dbm_training.export.quantise import int8_model
    from dbm_training.network.weights import starting_network
    from dbm_training.training.recipe import load_recipe

    backbone = starting_network(load_recipe("paper", {"start_from": "random"}), ["a", "b"], 1).backbone.train()
    pictures = torch.randn(4, SIDE, SIDE, 3)
    with torch.no_grad():
        for _ in range(30):  # without true batch statistics the activations would vanish, and that does change timing
            backbone(pictures)
    as_float, inputs = float_model(backbone.eval()), [picture[None].numpy() for picture in pictures]
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "float.tflite").write_bytes(as_float)
    (FOLDER / "int8.tflite").write_bytes(int8_model(as_float, inputs))
    graph = openvino.convert_model(backbone, example_input=pictures[:1], input=[1, SIDE, SIDE, 3])
    openvino.save_model(graph, FOLDER / "float.xml", compress_to_fp16=False)
    openvino.save_model(nncf.quantize(graph, nncf.Dataset(inputs), subset_size=len(inputs)), FOLDER / "int8.xml")


def _milliseconds(runtime: str, model: Path) -> float:
    infer, input_type = load_network(runtime, str(model))
    tensor = np.random.default_rng(0).normal(0, 2, (1, SIDE, SIDE, 3)).astype(input_type)
    return min(timeit.repeat(lambda: infer(tensor), number=1, repeat=100)) * 1e3


def fastest_forms() -> dict[str, Path]:
    """For each run time, whichever of float and int8 is faster on this CPU."""
    if not (find_spec("openvino") and find_spec("nncf")):
        sys.exit("the peer needs OpenVINO: pip install openvino nncf")
    if not (FOLDER / "int8.xml").exists():
        subprocess.run([sys.executable, __file__], check=True)
    forms = {}
    for runtime, names in FORMS.items():
        times = {FOLDER / name: _milliseconds(runtime, FOLDER / name) for name in names}
        print(f"GhostNet on {runtime}:", ", ".join(f"{file.stem} {time:.2f} ms" for file, time in times.items()))
        forms[runtime] = min(times, key=times.__getitem__)
    return forms


if __name__ == "__main__":
    _export()
