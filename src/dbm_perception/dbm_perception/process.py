"""Settings of the whole process. Imports neither NumPy nor OpenCV, as some must be made before those load."""

import ctypes
import os
import signal

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MAX_MMAP_THRESHOLD = 32 << 20
_PR_SET_PDEATHSIG = 1
_libc = ctypes.CDLL(None)


def keep_freed_memory(up_to_bytes: int) -> None:
    """By default glibc hands each large buffer back to the kernel, and the next frame faults it in page by page."""
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(_M_MMAP_THRESHOLD, _MAX_MMAP_THRESHOLD)
        _libc.mallopt(_M_TRIM_THRESHOLD, up_to_bytes)


def avoid_thread_pools() -> None:
    """Our arrays are small: pools of workers would only spin and take memory."""
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")


def end_with_parent() -> None:
    """Leave no orphan behind a supervisor that was killed."""
    _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


def stay_on_this_computer(domain: int) -> None:
    """A made-up driver must not reach a real vehicle's topics. `domain` applies unless the user has chosen one."""
    os.environ.setdefault("ROS_DOMAIN_ID", str(domain))
    os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    if os.environ.get("ROS_DISTRO") == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
