"""Options that several commands have."""

import argparse
import math
from pathlib import Path


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", type=Path, metavar="DIR", help="a model folder, in place of the configured or bundled one"
    )


def add_config_and_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", type=Path, metavar="FILE", help="a parameter file (default: the package's cabin.yaml)"
    )
    add_model(parser)


def add_backend(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", choices=("auto", "edgetpu", "cpu"), default="auto")
    parser.add_argument("--precision", choices=("auto", "float", "int8"), default="auto", help="on the CPU")


def add_namespace(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", type=namespace, default="/", help="of the nodes and their topics")


def namespace(text: str) -> str:
    parts = [part for part in text.split("/") if part]
    if not all(part.isascii() and part.isidentifier() for part in parts):
        raise ValueError(text)
    return "/" + "/".join(parts)


def size(text: str) -> tuple[int, int]:
    width, height = map(int, text.lower().split("x"))
    return width, height


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)
