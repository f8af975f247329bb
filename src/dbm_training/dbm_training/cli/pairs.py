"""Options of the form NAME=NAME that may be repeated."""

import argparse
from collections.abc import Callable, Iterable

from dbm_perception.errors import DbmError


def pair(text: str) -> tuple[str, str]:
    left, _, right = text.rpartition("=")
    if not (left.strip() and right.strip()):
        raise argparse.ArgumentTypeError(f"'{text}' is not two names joined by =")
    return left, right


def pairs_to_dict(pairs: Iterable[tuple[str, str]], spelling: Callable[[str], str]) -> dict[str, str]:
    result: dict[str, str] = {}
    for left, right in pairs:
        if result.setdefault(spelling(left), spelling(right)) != spelling(right):
            raise DbmError(f"'{left}' is given twice, as {result[spelling(left)]} and as {right}")
    return result
