"""A model behind an OpenAI-compatible endpoint."""

import asyncio
import ssl
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass

import aiohttp
import msgspec
from yarl import URL

from minutka.agent.definition import Language
from minutka.errors import ModelError
from minutka.exact_json import Json, as_text, encode, json_or_none
from minutka.models.chunks import Chunk, event_data, read_chunk
from minutka.models.seam import Piece, Prompt, Usage
from minutka.models.speakable import SpeakableText
from minutka.models.tool_calls import CallAssembler


@dataclass(frozen=True)
class Limits:
    connect: float = 5
    first_token: float = 60
    """Generous, because a local server may be loading its model."""
    stall: float = 15
    size: int = 8_000_000
    characters: int = 100_000
    """Of text and arguments. Only a model that is stuck in a loop writes more."""
    retry_pause: float = 0.2


_SETTING_FOR_STATUS = {401: "MINUTKA_MODEL_KEY", 403: "MINUTKA_MODEL_KEY", 404: "MINUTKA_MODEL_URL and MINUTKA_MODEL"}
_GRACE_AFTER_FINISH = 0.5


class Transient(ModelError):
    """A failure before any output, which a second try may not meet."""


class RemoteModel:
    embedded = False

    def __init__(
        self,
        url: str,
        name: str | None,
        key: str | None,
        limits: Limits | None = None,
        *,
        prefix: str = "MINUTKA_MODEL",
        ca_bundle: str | None = None,
    ) -> None:
        """`prefix` starts the names of the settings that errors point to."""
        self._prefix, self._ca_bundle, self._hidden = prefix, ca_bundle, [key]
        self._tls: ssl.SSLContext | None = None
        self._url, self._name, self._key, self._limits = url, name, key, limits or Limits()
        self._session: aiohttp.ClientSession | None = None

    async def prepare(self, language: Language) -> None:
        """An endpoint has nothing to load."""

    async def aclose(self) -> None:
        if self._session:
            session, self._session = self._session, None
            await session.close()

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        speech, assembler, usage = SpeakableText(prompt), CallAssembler(prompt.messages), None
        room = self._limits.characters
        async with aclosing(self._reads(self._body(prompt))) as reads:
            async for chunks in reads:
                usage = next((chunk.usage for chunk in reversed(chunks) if chunk.usage), usage)
                for delta in filter(None, map(Chunk.delta, chunks)):
                    if (room := room - delta.characters()) < 0:
                        raise self._error(f"wrote more than {self._limits.characters} characters", "MINUTKA_MODEL")
                    if text := speech.feed(delta.text(), after_a_call=assembler.has_calls):
                        yield text
                    for fragment in () if prompt.speak_only else delta.fragments():
                        assembler.add(fragment)
                for call in assembler.take_whole():
                    yield call
        last_words = speech.finish()
        for call in assembler.take_rest() if assembler.has_calls else speech.calls:
            yield call
        if last_words:
            yield last_words
        if usage:
            yield Usage(usage.prompt_tokens or 0, usage.completion_tokens or 0)

    def _body(self, prompt: Prompt) -> bytes:
        body: dict[str, Json] = {"model": self._name} if self._name else {}
        body |= {"messages": prompt.messages, "stream": True, "stream_options": {"include_usage": True}}
        if prompt.tools:
            body["tools"] = prompt.tools
            if prompt.speak_only:
                body["tool_choice"] = "none"
        if prompt.schema is not None:
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": prompt.schema}}
        if prompt.max_tokens:
            # OpenAI's newer models refuse the old name, and many other servers know no other.
            is_openai = self._url.startswith("https://api.openai.com/")
            body["max_completion_tokens" if is_openai else "max_tokens"] = prompt.max_tokens
        return encode(body)

    async def _reads(self, body: bytes) -> AsyncGenerator[list[Chunk]]:
        """The chunks of each read, up to the reply's finish. Keep-alive lines don't move the deadline."""
        clock, limits = asyncio.get_running_loop().time, self._limits
        deadline, started, finished = clock() + limits.first_token, False, False
        try:
            async with asyncio.timeout_at(deadline):
                response = await self._respond(body)
            async with response, aclosing(self._events(response)) as events:
                while True:
                    async with asyncio.timeout_at(deadline):
                        batch = await anext(events, None)
                    if batch is None:
                        break
                    chunks = list(map(self._parse, batch))
                    choices = [choice for chunk in chunks for choice in chunk.choices or ()]
                    finished = finished or any(choice.finish_reason for choice in choices)
                    moved = any(choice.delta and choice.delta.has_output() for choice in choices)
                    yield chunks
                    if moved or (finished and batch):
                        started, deadline = True, clock() + (_GRACE_AFTER_FINISH if finished else limits.stall)
        except TimeoutError:
            if not finished:
                cause = f"stalled for {limits.stall:g} s" if started else f"sent nothing in {limits.first_token:g} s"
                raise self._error(cause) from None
        except aiohttp.ClientError:
            if not finished:
                raise self._error("broke off its reply") from None
        if not finished:
            raise self._error("ended its reply before finishing it")

    async def _respond(self, body: bytes) -> aiohttp.ClientResponse:
        with suppress(Transient):
            return await self._post(body)
        await asyncio.sleep(self._limits.retry_pause)
        return await self._post(body)

    async def _post(self, body: bytes) -> aiohttp.ClientResponse:
        if self._key and not (self._key.isascii() and self._key.isprintable()):
            raise self._error("can't be given a key with such characters", "MINUTKA_MODEL_KEY")
        headers = {"Content-Type": "application/json"} | await self._credentials()
        response = await self._send(f"{self._url}/chat/completions", body, headers)
        if response.status != 200:
            raise await self._refusal(response)
        return response

    async def _credentials(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self._key}"} if self._key else {}

    def _trusting(self) -> ssl.SSLContext:
        context = ssl.create_default_context()
        try:
            context.load_verify_locations(self._ca_bundle)
        except OSError as error:
            raise self._error(f"has a CA bundle that can't be read: {error}", "MINUTKA_MODEL_CA_BUNDLE") from None
        return context

    async def _send(self, url: str, body: bytes | dict[str, str], headers: dict[str, str]) -> aiohttp.ClientResponse:
        if self._ca_bundle and not self._tls:
            self._tls = await asyncio.to_thread(self._trusting)
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=60),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(connect=self._limits.connect),
        )
        try:
            return await self._session.post(
                url, data=body, headers=headers, allow_redirects=False, ssl=self._tls or True
            )
        except aiohttp.ClientConnectorCertificateError:
            raise self._error("has a certificate that is not trusted", "MINUTKA_MODEL_CA_BUNDLE") from None
        except aiohttp.ConnectionTimeoutError:
            raise self._error(f"did not accept a connection in {self._limits.connect:g} s") from None
        except aiohttp.ClientConnectorError as error:
            raise self._error(f"can't be reached: {error.os_error}") from None
        except ValueError:
            raise self._error("has an address that can't be used") from None
        except aiohttp.ClientError:
            raise self._error("closed the connection without an HTTP reply", kind=Transient) from None

    async def _refusal(self, response: aiohttp.ClientResponse, setting: str | None = None) -> ModelError:
        async with response:
            try:
                raw = await response.content.readexactly(16_000)
            except asyncio.IncompleteReadError as short:
                raw = short.partial
        status, text = response.status, raw.decode(errors="replace")
        setting = setting or _SETTING_FOR_STATUS.get(status, "MINUTKA_MODEL" if status == 400 else "MINUTKA_MODEL_URL")
        kind = Transient if status == 429 or status >= 500 else ModelError
        return self._error(f"answered {status}: {_reason(json_or_none(text) or text)}", setting, kind)

    async def _events(self, response: aiohttp.ClientResponse) -> AsyncGenerator[list[bytes]]:
        """The data of the server-sent events in each read. A server that ignores `stream` sends one JSON body."""
        buffer, size, streamed = bytearray(), 0, False
        async for data in response.content.iter_any():
            size += len(data)
            if size > self._limits.size:
                raise self._error(f"sent a reply of more than {self._limits.size / 1e6:g} MB")
            buffer += data
            if b"\n" in data and (streamed or not buffer.startswith(b"{")):
                *lines, rest = bytes(buffer).split(b"\n")
                buffer, streamed = bytearray(rest), True
                yield event_data(lines)
        yield [bytes(buffer)] if buffer.startswith(b"{") else event_data([bytes(buffer)])

    def _parse(self, data: bytes) -> Chunk:
        try:
            chunk = read_chunk(data)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            raise self._error("sent something that is not a chat completion") from None
        if chunk.error:
            raise self._error(f"failed: {_reason(chunk.error)}")
        return chunk

    def _error(self, cause: str, setting: str = "MINUTKA_MODEL_URL", kind: type[ModelError] = ModelError) -> ModelError:
        # Providers echo a wrong key, and a URL can hold a password.
        for secret in filter(None, self._hidden):
            cause = cause.replace(secret, "***")
        cause, setting = " ".join(cause.split())[:300].rstrip(".:"), setting.replace("MINUTKA_MODEL", self._prefix)
        try:
            place = f" at {URL(self._url).origin()}"
        except ValueError:
            place = ""
        return kind(f"The model{place} {cause}. Check {setting}.")


def _reason(error: Json) -> str:
    for key in ("error", "message"):
        if isinstance(error, dict):
            error = error.get(key, error)
    return as_text(error)
