"""Lets a test reach a deadline at the moment that it chooses, however slow the machine is."""

import asyncio


def skip(seconds):
    """Move the clock of this test's event loop forward."""
    loop = asyncio.get_running_loop()
    now = loop.time
    loop.time = lambda: now() + seconds
