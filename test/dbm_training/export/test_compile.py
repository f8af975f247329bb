"""The compiler cannot be installed everywhere, so a script stands in for it and prints version 16's format."""

import sys

import pytest
from msgspec import structs

from dbm_perception.model.folder import ModelFolder, write_model_folder
from dbm_training.cli.main import main
from dbm_training.export.edgetpu import COMPILED_NAME, COMPILER

SCRIPT = """#!{python}
import argparse, pathlib, sys
parser = argparse.ArgumentParser()
parser.add_argument("-s", "--show_operations", action="store_true")
parser.add_argument("-o", "--out_dir", type=pathlib.Path)
parser.add_argument("model", type=pathlib.Path)
given = parser.parse_args()
print("Edge TPU Compiler version 16.0.384591198")
if {error!r}:
    sys.exit({error!r})
(given.out_dir / (given.model.stem + "_edgetpu.tflite")).write_bytes(b"compiled " + given.model.read_bytes())
print("Started a compilation timeout timer of 180 seconds.\\n\\nModel compiled successfully in 542 ms.\\n")
print("On-chip memory used for caching model parameters: 1.30MiB")
print("Off-chip memory used for streaming uncached model parameters: {streamed}")
print("Number of Edge TPU subgraphs: 1\\nTotal number of operations: 50\\n")
if given.show_operations:
    print("Operator                       Count      Status\\n")
    for row in {operators!r}:
        print("%-30s %-10d %s" % row)
print("Compilation child process completed within timeout period.\\nCompilation succeeded! ")
"""
MAPPED = [("CONV_2D", 35, "Mapped to Edge TPU"), ("L2_NORMALIZATION", 1, "Mapped to Edge TPU")]


@pytest.fixture
def install_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))

    def install(operators=MAPPED, error="", streamed="0.00B"):
        script = tmp_path / COMPILER
        script.write_text(SCRIPT.format(python=sys.executable, operators=operators, error=error, streamed=streamed))
        script.chmod(0o755)

    return install


@pytest.fixture
def int8_model(colour_model, tmp_path):
    source = ModelFolder.open(colour_model)
    variants = dict.fromkeys(("float", "int8"), source.manifest.variants["float"])
    return write_model_folder(tmp_path / "int8", structs.replace(source.manifest, variants=variants), source.files())


def compile_to(out, model):
    return main(["compile", "--model", str(model), "--out", str(out)])


def test_the_copy_holds_the_compiled_backbone(install_compiler, int8_model, tmp_path, capsys):
    install_compiler()
    assert compile_to(tmp_path / "out", int8_model.path) == 0
    copy = ModelFolder.open(tmp_path / "out")
    assert copy.manifest.variants["int8"].edgetpu_backbone == COMPILED_NAME
    assert copy.files() == int8_model.files() | {COMPILED_NAME: b"compiled " + int8_model.read("backbone.tflite")}
    assert ModelFolder.open(int8_model.path).manifest == int8_model.manifest
    assert capsys.readouterr().err == ""


def test_parameters_outside_the_cache_are_reported(install_compiler, int8_model, tmp_path, capsys):
    install_compiler(streamed="3.45MiB")
    assert compile_to(tmp_path / "out", int8_model.path) == 0
    assert "3.45MiB of parameters are not cached" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("behaviour", "cause"),
    [
        ({"operators": [*MAPPED, ("HARD_SWISH", 2, "Operation not supported")]}, "HARD_SWISH (Operation not supp"),
        ({"operators": [("CONV_2D", 1, "More than one subgraph is not supported"), *MAPPED]}, "CONV_2D (More than"),
        ({"operators": []}, "it listed no operator"),
        ({"error": "ERROR: Didn't find op for builtin opcode 'CONV_2D' version '6'.\n\nInvalid model"}, "version '6'"),
        (None, "is not on the PATH"),
    ],
)
def test_anything_but_a_whole_mapping_fails(install_compiler, int8_model, tmp_path, capsys, behaviour, cause):
    if behaviour:
        install_compiler(**behaviour)
    assert compile_to(tmp_path / "out", int8_model.path) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not (tmp_path / "out").exists()


def test_a_float_model_and_a_used_folder_are_refused(install_compiler, colour_model, int8_model, tmp_path, capsys):
    install_compiler()
    assert compile_to(tmp_path / "out", colour_model) == 1
    assert "no int8 backbone" in capsys.readouterr().err
    assert compile_to(int8_model.path, int8_model.path) == 1
    assert "never overwritten" in capsys.readouterr().err
