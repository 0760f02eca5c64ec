"""GigaChat and Yandex on stand-ins that refuse what their SDKs would not send, and the standby model."""

import asyncio
import json
import ssl
import time
from contextlib import aclosing
from dataclasses import replace
from uuid import UUID

import pytest
import trustme
from aiohttp import web
from support.api import Answer, never
from support.scripted_model import ScriptedModel
from support.talking import tell

from minutka import ModelError, Runtime, Settings, SettingsError
from minutka.models import Prompt, open_model, standby

ASK = Prompt([{"role": "system", "content": "Привет"}])
AGENT = """
name: shop
instruction: Узнай статус с помощью STATUS.
variables: {order: {description: Номер заказа, type: digits}}
requests: {STATUS: {url: "API/orders/{order}"}}
"""


def streamed(*deltas):
    choices = [*({"delta": delta, "index": 0} for delta in deltas), {"delta": {"content": ""}, "finish_reason": "stop"}]
    return Answer("".join(f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices).encode())


async def reply(model):
    return "".join([piece async for piece in model.stream(ASK)])


class GigaChat:
    def __init__(self, api):
        self.tokens, self.life, self.valid = 0, 1800, None
        api.answers |= {"/oauth": self._token, "/v1/chat/completions": self._chat}
        self.settings = Settings(f"{api.url}/v1", "a2V5", model_provider="gigachat", model_token_url=f"{api.url}/oauth")

    def _token(self, request):
        asked = (request.headers["Authorization"], request.body, UUID(request.headers["RqUID"]).version)
        if asked != ("Basic a2V5", b"scope=GIGACHAT_API_PERS", 4):
            return Answer({"message": f"bad {request.headers['Authorization']}"}, 401)
        self.tokens += 1
        self.valid = f"token-{self.tokens}"
        return {"access_token": self.valid, "expires_at": int((time.time() + self.life) * 1000)}

    def _chat(self, request):
        if request.headers["Authorization"] != f"Bearer {self.valid}":
            return Answer({"message": "Token has expired"}, 401)
        asked, (before, last) = request.json, [{}, *request.json["messages"]][-2:]
        keys = {key for message in asked["messages"] for key in message}
        if asked.keys() & {"tools", "stream_options"} or keys - {"role", "content", "name", "function_call"}:
            return Answer(status=422)
        if last["role"] == "function" and before["function_call"] == {
            "name": last["name"],
            "arguments": {"order": "007"},
        }:
            return streamed({"content": f"Заказ {json.loads(last['content'])['response']['status']}."})
        if asked.get("function_call") == "auto" and asked["functions"][0]["name"] == "STATUS":
            return streamed({"content": "", "function_call": {"name": "STATUS", "arguments": {"order": "007"}}})
        return streamed({"content": "Да"})


async def test_gigachat_calls_a_request(api, load):
    api.answers["/orders/007"] = {"status": "собран"}
    async with Runtime(GigaChat(api).settings) as runtime:
        assert (await tell(runtime.conversation(load(AGENT)), "заказ 007")).text == "Заказ собран."


async def test_gigachat_s_token_is_shared_and_renewed(api):
    service = GigaChat(api)
    async with aclosing(open_model(service.settings)) as model:
        assert (await asyncio.gather(*(reply(model) for _ in range(5))), service.tokens) == (["Да"] * 5, 1)
        service.valid, service.life = None, 30
        assert (await reply(model), service.tokens) == ("Да", 2)
        assert (await reply(model), service.tokens) == ("Да", 3)
    async with aclosing(open_model(replace(service.settings, model_key="d3Jvbmc"))) as model:
        with pytest.raises(ModelError, match=r"bad Basic \*\*\*. Check MINUTKA_MODEL_KEY"):
            await reply(model)


@pytest.mark.parametrize("folder", [{"model_project": "b1g"}, {"model": "gpt://b1g/yandexgpt/latest"}])
async def test_yandex_repeats_a_call_s_id(folder, api, load):
    def chat(request):
        asked, headers = request.json, (request.headers["Authorization"], request.headers["OpenAI-Project"])
        if (*headers, asked["model"]) != ("Api-Key k3y", "b1g", "gpt://b1g/yandexgpt/latest"):
            return Answer(status=403)
        if asked["messages"][-1]["role"] == "tool":
            return streamed({"content": "Готово."})
        function = {"name": "STATUS", "arguments": json.dumps({"order": asked["messages"][-1]["content"]})}
        return streamed({"tool_calls": [{"id": "STATUS", "function": function}]})

    api.answers["/v1/chat/completions"] = chat
    async with Runtime(Settings(f"{api.url}/v1", "k3y", model_provider="yandex", **folder)) as runtime:
        call = runtime.conversation(load(AGENT))
        assert [(await tell(call, order)).text for order in ("111", "222")] == ["Готово."] * 2
    results = [message for message in api.received[-1].json["messages"] if message["role"] == "tool"]
    assert len({result["tool_call_id"] for result in results}) == 2


async def test_a_private_authority(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    runner = web.ServerRunner(
        web.Server(lambda _: asyncio.sleep(0, web.Response(body=streamed({"content": "Да"}).body)))
    )
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
    settings = Settings(f"https://127.0.0.1:{runner.addresses[0][1]}/v1")
    async with aclosing(open_model(replace(settings, model_ca_bundle=str(tmp_path / "ca.pem")))) as model:
        assert await reply(model) == "Да"
    async with aclosing(open_model(settings)) as model:
        with pytest.raises(ModelError, match="MINUTKA_MODEL_CA_BUNDLE"):
            await reply(model)
    await runner.cleanup()


def test_ready_settings(monkeypatch):
    monkeypatch.delenv("MINUTKA_MODEL_URL", raising=False)
    monkeypatch.setenv("MINUTKA_MODEL_PROVIDER", "Ollama")
    monkeypatch.setenv("MINUTKA_MODEL_KEY", "only-for-the-first")
    monkeypatch.setenv("MINUTKA_STANDBY_MODEL_URL", "https://llm.api.cloud.yandex.net/v1/")
    settings = Settings.from_environment()
    assert settings.model_url == "http://localhost:11434/v1"
    assert (settings.standby.provider, settings.standby.model_key) == ("yandex", None)
    monkeypatch.setenv("MINUTKA_MODEL_PROVIDER", "giga")
    with pytest.raises(SettingsError, match="one of openai"):
        Settings.from_environment()


@pytest.fixture
async def pair(model):
    async with ScriptedModel() as second:
        model.jobs["Привет"], second.jobs["Привет"] = "Первая модель", "Вторая модель"
        yield Settings(f"{model.url}/v1", standby=Settings(f"{second.url}/v1"), standby_after=30), second


async def test_the_standby_is_not_asked_while_the_first_is_well(pair):
    settings, second = pair
    async with aclosing(open_model(settings)) as both:
        assert (await reply(both), second.received) == ("Первая модель", [])


@pytest.mark.parametrize(("trouble", "patience"), [(lambda: Answer(status=402), 30), (never, 0.2)])
async def test_the_standby_answers_and_the_first_is_tried_again_later(trouble, patience, pair, model, monkeypatch):
    monkeypatch.setattr(standby, "REST", 0)
    model.jobs["Привет"] = trouble()
    async with aclosing(open_model(replace(pair[0], standby_after=patience))) as both:
        assert await reply(both) == "Вторая модель"
        model.jobs["Привет"], pair[1].jobs["Привет"] = "Снова первая", never()
        assert await reply(both) == "Снова первая"


async def test_a_model_that_is_down_rests_and_both_failures_are_told(pair, model):
    model.jobs["Привет"] = Answer(status=401)
    async with aclosing(open_model(pair[0])) as both:
        assert ([await reply(both), await reply(both)], len(model.received)) == (["Вторая модель"] * 2, 1)
        pair[1].jobs["Привет"] = Answer(status=401)
        with pytest.raises(ModelError, match=r"MINUTKA_STANDBY_MODEL_KEY.*MINUTKA_MODEL_KEY"):
            await reply(both)
