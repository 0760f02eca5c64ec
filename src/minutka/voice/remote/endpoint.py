"""One POST to a speech service, with every failure as a ModelError."""

from typing import Any

import aiohttp
import msgspec

from minutka.errors import ModelError

_TIMEOUT = aiohttp.ClientTimeout(total=15, sock_connect=5)
_MOST_BYTES = 20_000_000


class Endpoint:
    def __init__(self, prefix: str, scheme: str, key: str | None) -> None:
        self._prefix, self._key = prefix, key
        self._headers = {"Authorization": f"{scheme} {key}"} if key else {}
        self._session: aiohttp.ClientSession | None = None

    async def prepare(self) -> None:
        """A service has nothing to load."""

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()

    async def _post(self, url: str, **request: Any) -> bytes:
        self._session = self._session or aiohttp.ClientSession(
            headers=self._headers,
            timeout=_TIMEOUT,
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        body = bytearray()
        try:
            async with self._session.post(url, allow_redirects=False, **request) as response:
                async for chunk in response.content.iter_any():
                    body += chunk
                    if len(body) > _MOST_BYTES:
                        raise self._error("sent more than 20 MB")
        except TimeoutError:
            raise self._error("did not answer in time") from None
        except (aiohttp.ClientError, ValueError) as error:
            raise self._error(f"could not be reached ({type(error).__name__})") from None
        if response.status in (401, 403):
            raise self._error(f"answered {response.status}; check {self._prefix}_KEY")
        if response.status != 200:
            text = body.decode(errors="replace").replace(self._key or "\0", "***")
            raise self._error(f"answered {response.status}: {' '.join(text.split())[:200]}")
        return bytes(body)

    def _text_in(self, body: bytes, field: str) -> str:
        try:
            return str(msgspec.json.decode(body)[field].strip())
        except (msgspec.DecodeError, LookupError, TypeError, AttributeError):
            raise self._error(f"sent no JSON with `{field}`") from None

    def _error(self, what: str) -> ModelError:
        return ModelError(f"The speech service of {self._prefix} {what}.")
