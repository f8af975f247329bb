"""Pictures from a cabin with the wheel on the other side than the model's."""

from dataclasses import replace
from pathlib import Path

import cv2

from dbm_perception.arrays import Size
from dbm_perception.model.actions import mirrored_order
from dbm_training.data.augment import load_doubled
from dbm_training.data.manifest import Dataset


def mirrored_copy(
    data: Dataset, empty_seats: list[str], actions: list[str], size: Size, folder: Path
) -> tuple[Dataset, list[str]]:
    """As the vehicle shows them to the model: flipped, and with left and right swapped."""
    twins = {action: actions[twin] for action, twin in zip(actions, mirrored_order(actions), strict=True)}
    copies = {}
    for number, path in enumerate([*(row.path for row in data.samples), *empty_seats]):
        copies[path] = str(folder / f"{number}.png")
        cv2.imwrite(copies[path], load_doubled(path, size)[:, ::-1, ::-1])
    rows = [replace(row, path=copies[row.path], action=twins.get(row.action, row.action)) for row in data.samples]
    return Dataset(rows), [copies[path] for path in empty_seats]
