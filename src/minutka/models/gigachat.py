"""GigaChat: a token that lasts 30 minutes, and functions in place of tools."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from uuid import uuid4

import aiohttp

from minutka.errors import ModelError
from minutka.exact_json import Json, dumps, encode, json_or_none
from minutka.models.remote import Limits, RemoteModel, Transient
from minutka.models.seam import Message, Prompt
from minutka.settings import Settings

TOKEN_URL = "https://ngw.devices.sberbank.ru:9443/api/v2/oauth"
_SCOPE = "GIGACHAT_API_PERS"
_MARGIN = 60


class GigaChat(RemoteModel):
    def __init__(self, settings: Settings, prefix: str, limits: Limits | None = None) -> None:
        url, name = settings.model_url or "", settings.model or "GigaChat"
        super().__init__(url, name, settings.model_key, limits, prefix=prefix, ca_bundle=settings.model_ca_bundle)
        self._token_url, self._scope = settings.model_token_url or TOKEN_URL, settings.model_project or _SCOPE
        self._token, self._good_until = "", 0.0
        self._renewing = asyncio.Lock()

    async def _credentials(self) -> dict[str, str]:
        async with self._renewing:
            if time.time() >= self._good_until:
                await self._renew()
        return {"Authorization": f"Bearer {self._token}"}

    async def _renew(self) -> None:
        headers = {"Authorization": f"Basic {self._key}", "RqUID": str(uuid4()), "Accept": "application/json"}
        response = await self._send(self._token_url, {"scope": self._scope}, headers)
        if response.status != 200:
            raise await super()._refusal(response, "MINUTKA_MODEL_KEY and MINUTKA_MODEL_PROJECT")
        async with response:
            answer = json_or_none(await response.read())
        match answer:
            case {"access_token": str(token), "expires_at": int(expires_ms)}:
                self._token, self._good_until = token, expires_ms / 1000 - _MARGIN
                self._hidden = [self._key, token, *self._hidden[1:2]]
            case _:
                raise self._error("gave no token", "MINUTKA_MODEL_TOKEN_URL")

    async def _refusal(self, response: aiohttp.ClientResponse, setting: str | None = None) -> ModelError:
        error = await super()._refusal(response, setting)
        if response.status != 401:
            return error
        if response.request_info.headers.get("Authorization") == f"Bearer {self._token}":
            self._good_until = 0
        return Transient(str(error))

    def _body(self, prompt: Prompt) -> bytes:
        body: dict[str, Json] = {"model": self._name, "messages": list(_messages(prompt.messages)), "stream": True}
        if prompt.tools:
            body["functions"] = [tool["function"] for tool in prompt.tools]
            body["function_call"] = "none" if prompt.speak_only else "auto"
        if prompt.schema is not None:
            body["response_format"] = {"type": "json_schema", "schema": prompt.schema}
        if prompt.max_tokens:
            body["max_tokens"] = prompt.max_tokens
        return encode(body)


def _messages(messages: Sequence[Message]) -> Iterator[Message]:
    """A message holds one call, with no id, and its result follows it at once, as a JSON object."""
    results = {message["tool_call_id"]: message["content"] for message in messages if message["role"] == "tool"}
    for message in (message for message in messages if message["role"] != "tool"):
        text = message.get("content") or ""
        if not message.get("tool_calls"):
            yield {"role": message["role"], "content": text}
        for call in message.get("tool_calls") or ():
            name, arguments = call["function"]["name"], json_or_none(call["function"]["arguments"]) or {}
            yield {"role": "assistant", "content": text, "function_call": {"name": name, "arguments": arguments}}
            result, text = results.get(call["id"], "{}"), ""
            content = result if isinstance(json_or_none(result), dict) else dumps({"result": result})
            yield {"role": "function", "name": name, "content": content}
