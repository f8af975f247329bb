"""The Coral Edge TPU, through libedgetpu's delegate.

Run as a module, this file is the probe: it tries one inference, in a process whose crash harms nobody.
"""

import ctypes
import fcntl
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from dbm_perception.errors import DbmError, one_line
from dbm_perception.model.backbone import Backbone, installed_runtimes, interpreter_module
from dbm_perception.model.manifest import Preprocessing

LIBRARY = "libedgetpu.so.1"
# A USB accelerator gets its firmware on the first open, which takes some seconds.
PROBE_TIMEOUT = 15.0
_BUSES = ("pci", "usb")  # enum edgetpu_device_type


class DeviceBusyError(DbmError):
    """Another process of ours holds the device. Opening it too would crash that one."""


class _Device(ctypes.Structure):
    _fields_ = (("bus", ctypes.c_int), ("path", ctypes.c_char_p))


def list_devices() -> list[str]:
    """The attached devices as `usb:N` or `pci:N`, in libedgetpu's order. None is opened."""
    try:
        library = ctypes.CDLL(LIBRARY)
    except OSError as error:
        raise DbmError(f"{LIBRARY} cannot be loaded: install the Edge TPU runtime ({error})") from error
    library.edgetpu_list_devices.restype = ctypes.POINTER(_Device)
    count = ctypes.c_size_t()
    devices = library.edgetpu_list_devices(ctypes.byref(count))
    buses = [_BUSES[devices[index].bus] for index in range(count.value)]
    library.edgetpu_free_devices(devices)
    return [f"{bus}:{buses[:index].count(bus)}" for index, bus in enumerate(buses)]


def matching_devices(wanted: str, devices: list[str]) -> list[str]:
    """The devices that a pycoral device string names. One device has many strings, but gets one lock."""
    bus, _, index = wanted.partition(":")
    on_bus = [device for device in devices if device.startswith(bus)]
    return on_bus[int(index) : int(index) + 1] if index else on_bus


def _lock_one(wanted: str) -> tuple[str, int]:
    """Claim a free device. The kernel drops the lock with the process, however that ends."""
    attached = list_devices()
    candidates = matching_devices(wanted, attached)
    if not candidates:
        raise DbmError(f"no Edge TPU matches '{wanted or 'any'}' (attached: {', '.join(attached) or 'none'})")
    for device in candidates:
        path = Path(tempfile.gettempdir()) / f"dbm-edgetpu-{device.replace(':', '')}.lock"
        try:
            # Linux refuses O_CREAT on another user's file in /tmp, even where it exists.
            lock = os.open(path, os.O_RDONLY if path.exists() else os.O_RDONLY | os.O_CREAT, 0o644)
        except OSError as error:
            raise DbmError(f"Edge TPU {device} cannot be locked: {path}: {error.strerror}") from error
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return device, lock
        except BlockingIOError:
            os.close(lock)
    raise DeviceBusyError(f"Edge TPU {', '.join(candidates)} is in use by another DBM process")


def _load_delegate(runtime: str, device: str) -> Any:
    return interpreter_module(runtime).load_delegate(LIBRARY, {"device": device})


def _probe_problem(runtime: str, device: str, model: bytes) -> str | None:
    command = [sys.executable, "-m", __name__, runtime, device]
    try:
        probe = subprocess.run(command, input=model, capture_output=True, timeout=PROBE_TIMEOUT, check=False)
    except subprocess.TimeoutExpired:
        return f"{runtime} hung"
    if probe.returncode < 0:
        return f"{runtime} crashed with {signal.Signals(-probe.returncode).name}: it must match {LIBRARY}'s version"
    if probe.returncode:
        return f"{runtime} failed: {probe.stderr.decode(errors='replace').strip().rpartition(os.linesep)[2]}"
    return None


class EdgeTpu:
    """One device, locked for this process, with a run time that was seen to work on it."""

    def __init__(self, wanted: str, compiled_model: bytes) -> None:
        self.device, self._lock = _lock_one(wanted)
        try:
            self.runtime = self._working_runtime(compiled_model)
            self._delegate = _load_delegate(self.runtime, self.device)
        except (DbmError, ValueError) as error:
            self.close()
            raise DbmError(f"Edge TPU {self.device} does not work: {one_line(error)}") from error

    def _working_runtime(self, compiled_model: bytes) -> str:
        problems = []
        for runtime in installed_runtimes():
            problem = _probe_problem(runtime, self.device, compiled_model)
            if problem is None:
                return runtime
            problems.append(problem)
        raise DbmError("; ".join(problems))

    def backbone(self, compiled_model: bytes, preprocessing: Preprocessing) -> Backbone:
        return Backbone(compiled_model, preprocessing, self.runtime, [self._delegate])

    def close(self) -> None:
        """Give the device back. Its backbones must be closed first."""
        self._delegate = None
        os.close(self._lock)


def _probe(runtime: str, device: str) -> None:
    try:
        interpreter = interpreter_module(runtime).Interpreter(
            model_content=sys.stdin.buffer.read(), experimental_delegates=[_load_delegate(runtime, device)]
        )
        interpreter.allocate_tensors()
        interpreter.invoke()
    except (ValueError, RuntimeError, ImportError) as error:
        sys.exit(one_line(error))


if __name__ == "__main__":
    _probe(*sys.argv[1:])
