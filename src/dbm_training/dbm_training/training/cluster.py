"""The processes that torchrun starts for one run; without torchrun, this one alone."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import distributed, nn

Value = TypeVar("Value")


@dataclass(frozen=True)
class Cluster:
    device: torch.device
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """Only the leader reads and writes checkpoints and results, so the machines need no shared disk."""
        return self.rank == 0

    def leaders(self, value: Value) -> Value:
        """The leader's value, in every process."""
        values = [value]
        if self.size > 1:
            distributed.broadcast_object_list(values)
        return values[0]

    def synchronised(self, network: nn.Module) -> nn.Module:
        return nn.parallel.DistributedDataParallel(network) if self.size > 1 else network


@contextmanager
def joined_cluster() -> Iterator[Cluster]:
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    if not distributed.is_torchelastic_launched():
        yield Cluster(device)
        return
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Cluster(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
