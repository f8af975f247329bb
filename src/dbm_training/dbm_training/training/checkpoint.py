"""The state of an unfinished run, kept beside the model folder that it will become."""

import logging
import pickle
from pathlib import Path
from typing import Any, Protocol

import torch

from dbm_perception.errors import DbmError

_log = logging.getLogger(__name__)


class Stateful(Protocol):
    def state_dict(self) -> dict[str, Any]: ...
    def load_state_dict(self, state: dict[str, Any], /) -> Any: ...


class Checkpoint:
    def __init__(self, model_folder: Path, run_id: str) -> None:
        """`run_id` stands for the data and the recipe: only the same run may go on from this file."""
        folder = model_folder.resolve()
        self.path = folder.with_name(f"{folder.name}.checkpoint")
        self._run_id = run_id

    def save(self, step: int, parts: dict[str, Stateful]) -> None:
        state = {name: part.state_dict() for name, part in parts.items()}
        draft = self.path.with_suffix(".draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        torch.save({"run_id": self._run_id, "step": step, **state}, draft)
        draft.replace(self.path)

    def restore(self, parts: dict[str, Stateful]) -> int:
        """Load the parts, and give the number of steps already done."""
        if not self.path.exists():
            return 0
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError) as error:
            raise DbmError(f"{self.path} is corrupt: remove it to start afresh") from error
        if state["run_id"] != self._run_id:
            raise DbmError(f"{self.path} is from a run with other data or settings: remove it, or choose another --out")
        for name, part in parts.items():
            part.load_state_dict(state[name])
        _log.info("Resuming at step %d from %s", state["step"], self.path)
        return int(state["step"])
