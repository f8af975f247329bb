"""A dead man's switch for a node's process."""

import ctypes
import os
import signal
import time

_SIGEV_SIGNAL = 0


class _SignalEvent(ctypes.Structure):
    _fields_ = (
        ("value", ctypes.c_void_p),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("padding", ctypes.c_byte * 64),
    )


class Watchdog:
    """The kernel kills the process unless it is fed in time.

    A thread could not do this: a hung driver may hold the GIL, and a stopped process runs nothing at all.
    """

    def __init__(self) -> None:
        self._library = ctypes.PyDLL("librt.so.1", use_errno=True)
        self._timer = ctypes.c_void_p()
        event = _SignalEvent(signal=signal.SIGKILL, notify=_SIGEV_SIGNAL)
        if self._library.timer_create(time.CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(self._timer)):
            raise OSError(ctypes.get_errno(), f"no watchdog timer: {os.strerror(ctypes.get_errno())}")

    def feed(self, seconds: float) -> None:
        """Live for this much longer."""
        interval_and_expiry = (ctypes.c_long * 4)(0, 0, int(seconds), int(seconds % 1 * 1e9))
        self._library.timer_settime(self._timer, 0, interval_and_expiry, None)

    def disarm(self) -> None:
        self.feed(0)
