"""What ships inside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
BUNDLED_MODEL = _PACKAGE / "bundled" / "model"
BUNDLED_DRIVE = _PACKAGE / "bundled" / "drive"
CONFIG_FOLDER = _PACKAGE / "config"
