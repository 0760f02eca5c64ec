"""Runs the `minutka` command as a user does, in its own process."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, STDOUT


async def spawn(*arguments, **environment):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("MINUTKA_")}
    return await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "minutka",
        *map(str, arguments),
        stdin=PIPE,
        stdout=PIPE,
        stderr=STDOUT,
        env=inherited | environment,
    )


async def minutka(*arguments, typed="", **environment):
    """The exit code and everything printed."""
    process = await spawn(*arguments, **environment)
    output = (await process.communicate(typed.encode()))[0].decode()
    assert "Traceback" not in output, output
    return process.returncode, output
