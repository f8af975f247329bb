"""The state of an unfinished run, kept beside the result that it will become."""

import hashlib
import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import torch

from dbm_perception.errors import DbmError
from dbm_perception.schema import plain
from dbm_training.data.manifest import Sample
from dbm_training.training.recipe import AFTER_TRAINING, Recipe

_log = logging.getLogger(__name__)


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any], /) -> Any: ...


def run_id(rows: Sequence[Sample], recipe: Recipe) -> str:
    """Stands for the data and the recipe, wherever the pictures lie."""
    digest = hashlib.sha256(json.dumps(plain(recipe) | dict.fromkeys(AFTER_TRAINING)).encode())
    for row in rows:
        digest.update(f"{Path(row.path).name} {row.action} {row.view}\n".encode())
    return digest.hexdigest()


class Checkpoint:
    def __init__(self, result: Path, run: str) -> None:
        """Only a run with the same id may go on from this file."""
        result = result.resolve()
        self.path = result.with_name(f"{result.name}.checkpoint")
        self._run_id = run

    def save(self, step: int, parts: dict[str, Stateful]) -> None:
        state = {name: part.state_dict() for name, part in parts.items()}
        draft = self.path.with_suffix(".draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        torch.save({"run_id": self._run_id, "step": step, **state}, draft)
        draft.replace(self.path)

    def load(self) -> dict[str, Any] | None:
        """The number of steps done, under `step`, and the state of each part."""
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except Exception as error:  # a damaged file makes the unpickler raise anything
            raise DbmError(f"{self.path} is corrupt: remove it to start afresh") from error
        if state["run_id"] != self._run_id:
            raise DbmError(f"{self.path} is from a run with other data or settings: remove it, or choose another --out")
        _log.info("Resuming at step %d from %s", state["step"], self.path)
        return state
