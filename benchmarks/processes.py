"""Counts the CPU of processes that a benchmark has started, and rations it."""

import os
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path


def _status(pid: int | str) -> list[str]:
    """The fields after its name, or none if it has just ended."""
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return []


def cpu_seconds(pid: int) -> float:
    """With that of its children who have ended."""
    return sum(map(int, _status(pid)[11:15])) / os.sysconf("SC_CLK_TCK")


def family_of(pid: int) -> list[int]:
    return [pid, *(int(entry.name) for entry in Path("/proc").glob("[0-9]*") if _status(entry.name)[1:2] == [str(pid)])]


@contextmanager
def held_to(share: float, pids: Sequence[int]) -> Iterator[None]:
    """Pauses each process while it is ahead of its share of a core, as a container's CPU quota does."""
    done, started, before = threading.Event(), time.monotonic(), {pid: cpu_seconds(pid) for pid in pids}

    def ration() -> None:
        while not done.wait(0.01):
            allowed = share * (time.monotonic() - started)
            for pid in pids:
                os.kill(pid, signal.SIGSTOP if cpu_seconds(pid) - before[pid] > allowed else signal.SIGCONT)

    rationing = threading.Thread(target=ration)
    rationing.start()
    try:
        yield
    finally:
        done.set()
        rationing.join()
        for pid in pids:
            os.kill(pid, signal.SIGCONT)
