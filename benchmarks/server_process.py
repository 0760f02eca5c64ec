"""`minutka serve` in its own process, and a client for it."""

import asyncio
import os
import re
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from benchmarks.processes import cpu_seconds
from minutka.exact_json import Json

KEY = "benchmark"


@dataclass
class Server:
    url: str
    pid: int
    session: aiohttp.ClientSession

    async def ask(self, method: str, path: str, **options: Json) -> Json:
        async with self.session.request(method, self.url + path, raise_for_status=True, **options) as response:
            return await response.json()

    def megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s+(\d+)", status)[0]) / 1000

    def cpu_seconds(self) -> float:
        return cpu_seconds(self.pid)


@asynccontextmanager
async def server_process(data: str, stand_in_port: int, database_url: str = "") -> AsyncIterator[Server]:
    settings = {
        "DATA": data,
        "DATABASE_URL": database_url,
        "API_KEY": KEY,
        "ALLOW_HOSTS": "127.0.0.1",
        "RATE_LIMIT": "1e6",
    }
    settings |= {"MODEL_URL": f"http://127.0.0.1:{stand_in_port}/v1", "MODEL": "scripted"}
    environment = os.environ | {f"MINUTKA_{name}": value for name, value in settings.items()}
    command = (sys.executable, "-m", "minutka", "serve", "--port", "0")
    process = await asyncio.create_subprocess_exec(
        *command, env=environment, stdout=asyncio.subprocess.PIPE, stderr=asyncio.subprocess.DEVNULL
    )
    assert process.stdout
    try:
        url = re.findall(r"http://\S+", (await process.stdout.readline()).decode())[0]
        connector, headers = aiohttp.TCPConnector(limit=0), {"Authorization": f"Bearer {KEY}"}
        async with aiohttp.ClientSession(connector=connector, headers=headers) as session:
            yield Server(url, process.pid, session)
    finally:
        process.terminate()
        await process.wait()
