"""Names for the array types that pass between modules."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Size: TypeAlias = tuple[int, int]
"""Width and height, in pixels."""
