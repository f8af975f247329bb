"""What one frame of one camera gave."""

from dataclasses import dataclass

from dbm_perception.arrays import Array
from dbm_perception.status import Status


@dataclass(frozen=True)
class Prediction:
    status: Status
    probabilities: Array | None = None
    """Calibrated, in the model's action order. Present for OK and UNFAMILIAR."""
    temperature: float = 0.0
    detail: str = ""
    """Why the status is not OK."""
    repeated: bool = False
    """The frame equals the one before it, so it is no new evidence."""
