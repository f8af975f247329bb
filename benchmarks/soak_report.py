"""What the soak measured, and whether that is good enough."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from process_tree import Usage

MAX_GAP, MAX_GROWTH_MB, BACK_WITHIN = 0.3, 10.0, 5.0
DEGRADED_WITHIN = {"stops": 1.0, "covered": 1.0, "bad frames": 1.0, "frozen": 3.0}
HARMLESS = "odd stamps"
_WARM_UP = 60.0


def _spread(times: list[float]) -> str:
    finite = [seconds for seconds in times if seconds < math.inf]
    never = f" ({len(times) - len(finite)} never)" * (len(finite) < len(times))
    return f"{statistics.median(finite):.2f} / {max(finite):.2f}{never}" if finite else "never"


@dataclass
class Report:
    degraded_after: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    recovered_after: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    samples: dict[str, list[tuple[float, Usage]]] = field(default_factory=lambda: defaultdict(list))
    states: int = 0
    gap_received: float = 0.0
    gap_sent: float = 0.0
    crashes: int = 0

    def _memory(self, name: str) -> tuple[float, float, float]:
        """Seconds watched, and megabytes before and after, for the last process of this name once it is warm."""
        last_time, last = self.samples[name][-1]
        life = [(time, usage) for time, usage in self.samples[name] if usage.pid == last.pid]
        warm = life[0][0] + min(_WARM_UP, (last_time - life[0][0]) / 3)
        first_time, first = next(sample for sample in life if sample[0] >= warm)
        return last_time - first_time, first.private_mb, last.private_mb

    def lines(self) -> list[str]:
        lines = ["| Fault | Times | Degraded after, s (median / worst) | Recovered after, s |", "|---|---|---|---|"]
        for fault, times in sorted(self.degraded_after.items()):
            lines.append(f"| {fault} | {len(times)} | {_spread(times)} | {_spread(self.recovered_after[fault])} |")
        lines += ["", "| Process | Watched, min | Private memory, MB | Growth, MB |", "|---|---|---|---|"]
        for name in self.samples:
            seconds, before, after = self._memory(name)
            lines.append(f"| {name} | {seconds / 60:.1f} | {after:.1f} | {after - before:+.1f} |")
        return [
            *lines,
            "",
            f"Crashes that the soak did not cause: {self.crashes}",
            f"Longest gap in {self.states} states: {self.gap_received:.3f} s received, {self.gap_sent:.3f} s sent",
        ]

    def misses(self) -> list[str]:
        kept = {"no crash": not self.crashes, f"no gap over {MAX_GAP} s": self.gap_received <= MAX_GAP}
        for name in self.samples:
            _, before, after = self._memory(name)
            kept[f"{name} grows by under {MAX_GROWTH_MB:g} MB"] = after - before < MAX_GROWTH_MB
        for fault, times in self.degraded_after.items():
            kept[f"{fault}: back within {BACK_WITHIN:g} s"] = max(self.recovered_after[fault]) <= BACK_WITHIN
            if fault in DEGRADED_WITHIN:
                kept[f"{fault}: degraded within {DEGRADED_WITHIN[fault]:g} s"] = max(times) <= DEGRADED_WITHIN[fault]
            elif fault == HARMLESS:
                kept[f"{fault}: never degraded"] = min(times) == math.inf
        return [promise for promise, is_kept in kept.items() if not is_kept]
