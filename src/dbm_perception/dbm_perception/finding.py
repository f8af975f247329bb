"""One fact about the system's health, for diagnostics and for `dbm doctor`."""

from dataclasses import dataclass, field
from enum import IntEnum


class Severity(IntEnum):
    """REP 107's levels."""

    OK = 0
    WARN = 1
    ERROR = 2


@dataclass(frozen=True)
class Finding:
    subject: str
    severity: Severity
    message: str
    values: dict[str, str] = field(default_factory=dict)
