"""Keeps the garbage collector out of bulk parsing."""

import gc
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def uncollected(work: Callable[[], T]) -> T:
    """A parsed body has no cycles, yet the collector would scan it again and again as it grows, stalling every call."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        return work()
    finally:
        if was_collecting:
            gc.enable()
