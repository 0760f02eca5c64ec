"""The goals, and the figures behind them, as Markdown tables."""

import math
import platform
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from benchmarks.peers.environments import PACKAGES, pinned_version

_NAMES = {"minutka": "Minutka", "pipecat": "Pipecat", "livekit": "LiveKit"}
_TITLES = {"wait": "Wait", "cpu": "CPU for a text call", "voice": "Voice calls on one core"}

_NOTES = """
Where the model passes are equal, the difference is the runtime's; where they differ, it comes from the passes skipped.
Waits are for text: from the caller's last message to the first word of the answer, after the filler.
Voice calls are seconds of calls for a second of CPU, under the load shown below. Lower --load if it nears them."""


class Entry(NamedTuple):
    product: str
    setup: str


@dataclass
class Figures:
    values: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    passes: float = 0
    tokens: float = 0

    def add(self, values: list[float], passes: float, tokens: float, waits: list[float] | None = None) -> None:
        self.values += values
        self.waits += waits or []
        self.passes, self.tokens = passes, tokens

    @property
    def value(self) -> float:
        return median(self.values)


class _Row(NamedTuple):
    label: str
    measure: str
    ours: str
    goal: float | None = None
    theirs: tuple[str, ...] = ("lean", "recommended")


_ROWS = (
    _Row("Wait, `steps` mode, typed variables, read-only lookups", "wait", "steps", 5),
    _Row("Wait, `model` mode with an `answer` phrase", "wait", "answer", 1.5),
    _Row("Wait, `model` mode, no types, `answer` or `read_only`", "wait", "basic", 1),
    _Row("CPU for a text call, `model` mode", "cpu", "model", 4),
    _Row("Voice calls on one core, `model` mode", "voice", "model", 4),
    _Row("Wait, `model` mode, read-only lookups, no `answer`", "wait", "model"),
    _Row("Wait, `answer` phrase, against an answer coded in the tools", "wait", "answer", theirs=("coded",)),
    _Row("Wait, `steps` mode, against an answer coded in the tools", "wait", "steps", theirs=("coded",)),
)


def print_report(figures: dict[str, dict[Entry, Figures]]) -> None:
    versions = ", ".join(f"{package} {pinned_version(peer)}" for peer, package in PACKAGES.items())
    print(f"\nPython {platform.python_version()}, {versions}")
    head = ["Measure", *_NAMES.values(), "Against the better peer", "Goal", "Model passes"]
    _print_table(head, [[row.label, *_compared(row, figures[row.measure])] for row in _ROWS])
    print(_NOTES)
    head = ["Measure", "Set-up", "Median", "Spread", "Model passes", "Tokens"]
    _print_table(head, [_detailed(measure, *item) for measure, taken in figures.items() for item in taken.items()])


def _compared(row: _Row, taken: dict[Entry, Figures]) -> list[str]:
    ours = taken.get(Entry("minutka", row.ours))
    rivals = [[taken[Entry(peer, setup)] for setup in row.theirs if (peer, setup) in taken] for peer in PACKAGES]
    if not (ours and all(rivals)):
        return ["not measured", *[""] * 5]
    best = max if row.measure == "voice" else min
    peers = [best(setups, key=lambda figures: figures.value) for setups in rivals]
    better = best(peers, key=lambda figures: figures.value)
    ratio = ours.value / better.value if row.measure == "voice" else better.value / ours.value
    verdict = f"{row.goal:g}×: {'met' if ratio >= row.goal else 'missed'}" if row.goal else ""
    shown = [_shown(row.measure, figures.value) for figures in (ours, *peers)]
    return [*shown, f"{math.floor(ratio * 100) / 100:.2f}×", verdict, f"{ours.passes:g} against {better.passes:g}"]


def _detailed(measure: str, entry: Entry, figures: Figures) -> list[str]:
    if measure == "voice":
        spread = f"with {len(figures.waits)} at once; the answer came after {median(figures.waits) * 1000:.0f} ms"
    else:
        spread = f"{_shown(measure, min(figures.values))} to {_shown(measure, max(figures.values))}"
    setup, counts = f"{_NAMES[entry.product]}, {entry.setup}", (f"{figures.passes:.3g}", f"{figures.tokens:.3g}")
    return [_TITLES[measure], setup, _shown(measure, figures.value), spread, *counts]


def _shown(measure: str, value: float) -> str:
    return {"wait": f"{value * 1000:.0f} ms", "cpu": f"{value * 1000:.1f} ms", "voice": f"{value:.0f}"}[measure]


def _print_table(head: list[str], rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(head, *rows, strict=True)]
    print()
    for cells in (head, ["-" * width for width in widths], *rows):
        print("|", " | ".join(map(str.ljust, cells, widths)), "|")
