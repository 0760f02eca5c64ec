"""A caller who retries what was not acknowledged, interrupts, and hangs up at any moment."""

import asyncio
import json
import random
from contextlib import suppress
from dataclasses import dataclass, field

import aiohttp
from support.server import KEY


@dataclass
class Caller:
    number: int
    session: aiohttp.ClientSession
    servers: list
    id: str = ""
    acknowledged: list = field(default_factory=list)
    """Each acknowledged message, with the answer."""
    finished: bool = False

    @property
    def order(self):
        return str(900_000 + self.number)

    async def call(self, seed):
        self._random = draw = random.Random(f"{seed} {self.number}")
        self.id = (await self._post("/api/conversations", {"agent": draw.choice(["steps", "model"])}, "open"))["id"]
        for index, line in enumerate([self.order, "yes", "yes", "hello?"]):
            if draw.random() < 0.05:
                break
            if draw.random() < 0.2:
                await self._interrupt(line)
                continue
            answer = await self._post(f"/api/conversations/{self.id}/messages", {"text": line}, index)
            if answer is None:
                break
            self.acknowledged.append((line, answer))
        # The others vanish, and the server has to notice.
        if draw.random() < 0.9:
            self.finished = await self._post(f"/api/conversations/{self.id}/finish", None, "finish") is not None

    def _send(self, path, body, headers):
        url = self._random.choice(self.servers).url + path
        return self.session.post(url, json=body, headers={"Authorization": f"Bearer {KEY}", **headers})

    async def _post(self, path, body, key):
        """The answer; None if the conversation has ended."""
        async with asyncio.timeout(180):
            while True:
                with suppress(aiohttp.ClientError):
                    async with self._send(path, body, {"Idempotency-Key": f"{self.number} {key}"}) as response:
                        text = await response.text()
                    if response.ok or "has ended" in text:
                        return json.loads(text) if response.ok else None
                    assert response.status in (409, 503), text
                await asyncio.sleep(0.1)

    async def _interrupt(self, line):
        with suppress(aiohttp.ClientError, TimeoutError):
            async with asyncio.timeout(self._random.uniform(0, 0.3)):
                async with self._send(
                    f"/api/conversations/{self.id}/messages", {"text": line, "stream": True}, {}
                ) as response:
                    for _ in range(self._random.randrange(8)):
                        await response.content.readline()
                    response.close()
