from types import SimpleNamespace

import pytest
from msgspec import structs

from dbm_perception.errors import DbmError
from dbm_perception.model import precision
from dbm_perception.model.backend import Backend
from dbm_perception.model.folder import ModelFolder
from support.models import colour_manifest


def folder_scoring(**accuracies):
    manifest = colour_manifest(compiled=True)
    variants = {
        name: structs.replace(manifest.variants[name], scores={"val": {"accuracy": accuracy}})
        for name, accuracy in accuracies.items()
    }
    return SimpleNamespace(path="model", manifest=structs.replace(manifest, variants=variants))


@pytest.mark.parametrize(
    ("flag", "runtime", "accuracies", "expected"),
    [
        ("avx512_vnni", "ai_edge_litert", {"float": 0.9, "int8": 0.895}, "int8"),
        ("asimddp", "ai_edge_litert", {"float": 0.9, "int8": 0.91}, "int8"),
        ("avx512_vnni", "ai_edge_litert", {"float": 0.9, "int8": 0.885}, "float"),
        ("avx512_vnni", "tflite_runtime", {"float": 0.9, "int8": 0.9}, "float"),
        ("avx2", "ai_edge_litert", {"float": 0.9, "int8": 0.9}, "float"),
        ("avx512_vnni", "ai_edge_litert", {"float": 0.9}, "float"),
        ("avx2", "ai_edge_litert", {"int8": 0.9}, "int8"),
    ],
)
def test_int8_is_taken_where_it_is_faster_and_as_good(monkeypatch, flag, runtime, accuracies, expected):
    monkeypatch.setattr(precision, "cpu_flags", lambda: {"fpu", flag})

    assert precision.cpu_precision(folder_scoring(**accuracies), "auto", runtime) == expected


@pytest.mark.parametrize("choice", ["float", "int8"])
def test_a_fixed_precision_is_run_and_reported(choice):
    folder = ModelFolder.open()

    backend = Backend([folder], "cpu", precision=choice)

    assert backend.backbone_name(folder) == f"backbone_{choice}.tflite"
    assert backend.finding().values["precision"] == choice


def test_a_precision_that_the_model_lacks_is_refused(colour_model):
    with pytest.raises(DbmError, match=r"precision int8: model .* has no such backbone"):
        Backend([ModelFolder.open(colour_model)], "cpu", precision="int8")
