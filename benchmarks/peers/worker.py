"""A contender's process: reads a job from each line of its input, and writes a line of figures for it."""

import asyncio
import gc
import importlib
import json
import sys
from types import ModuleType
from typing import Any

from benchmarks.peers.call import pooled_http
from benchmarks.peers.measuring import Measures

_LONGEST_JOB = 60


def _stay_on_loopback(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise PermissionError(f"The benchmark stays on loopback, and {host} is not there.")


async def _do(product: ModuleType, measure: str, setup: str, port: int, **arguments: object) -> object:
    async with asyncio.timeout(_LONGEST_JOB), product.contender(setup, port) as contender, pooled_http(port) as http:
        return await getattr(Measures(contender, http), measure)(**arguments)


def main(name: str) -> None:
    sys.addaudithook(_stay_on_loopback)
    figures, sys.stdout = sys.stdout, sys.stderr
    product = importlib.import_module(f"benchmarks.peers.on_{name}")
    with asyncio.Runner() as runner:
        for line in sys.stdin:
            gc.collect()
            gc.freeze()  # as a server would after loading, so that no job pays for an earlier one
            print(json.dumps(runner.run(_do(product, **json.loads(line)))), file=figures, flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
