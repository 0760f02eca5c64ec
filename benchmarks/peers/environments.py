"""Installs each peer apart from the project, and runs each contender in a process of its own."""

import asyncio
import hashlib
import json
import shutil
import subprocess
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

CACHE = user_cache_path("minutka") / "peers"
PACKAGES = {"pipecat": "pipecat-ai", "livekit": "livekit-agents"}
_HERE = Path(__file__).parent
# The whole environment: with no keys, addresses or proxies inherited, a peer finds no cloud to turn to.
_ENVIRONMENT = {"ORT_DISABLE_TELEMETRY": "1", "OTEL_SDK_DISABLED": "true", "HF_HUB_OFFLINE": "1"}


def pinned_version(peer: str) -> str:
    pins = dict(line.split("==", 1) for line in (_HERE / f"{peer}.txt").read_text().splitlines())
    return pins[PACKAGES[peer]]


def python_with(product: str) -> Path:
    if product not in PACKAGES:
        return Path(sys.executable)
    pins = _HERE / f"{product}.txt"
    folder = CACHE / f"{product}-{hashlib.sha256(pins.read_bytes() + sys.version.encode()).hexdigest()[:8]}"
    if not (folder / "installed").exists():
        uv = shutil.which("uv") or sys.exit("The peers are installed with uv: run `pip install uv`.")
        print(f"Installing {PACKAGES[product]} into {folder}", file=sys.stderr)
        subprocess.run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, folder], check=True)
        subprocess.run([uv, "pip", "sync", "--quiet", "--compile-bytecode", "--python", folder, pins], check=True)
        (folder / "installed").touch()
    return folder / "bin" / "python"


class Worker:
    def __init__(self, product: str, process: Process) -> None:
        self._product, self._process = product, process

    async def run(self, **job: object) -> dict[str, Any]:
        self._process.stdin.write(f"{json.dumps(job)}\n".encode())
        if line := await self._process.stdout.readline():
            return json.loads(line)
        raise RuntimeError(f"{self._product} failed at {job}; its error is above.")


@asynccontextmanager
async def worker(product: str) -> AsyncIterator[Worker]:
    command = [python_with(product), "-m", "benchmarks.peers.worker", product]
    process = await asyncio.create_subprocess_exec(
        *command, stdin=PIPE, stdout=PIPE, cwd=_HERE.parent.parent, env=_ENVIRONMENT
    )
    try:
        yield Worker(product, process)
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
