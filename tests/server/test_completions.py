"""The agent as a model, through OpenAI's own client."""

import asyncio
import re

import httpx2
import openai
import pytest
from support.api import Answer, never
from support.server import KEY

from minutka.server.chat import repeats

PHONE = "8 916 123 45 67"
EVERYTHING = f"заказ 482915, телефон {PHONE}"
ALREADY_SENT = "Точно такой же запрос уже отправлен."


class Chat:
    def __init__(self, sdk, stream=False, keep=str, **options):
        self.messages, self._sdk, self._stream, self._keep, self._options = [], sdk, stream, keep, options

    def with_next(self, text):
        return [*self.messages, {"role": "user", "content": text}]

    async def regenerate(self):
        *self.messages, asked, _ = self.messages
        return await self.say(asked["content"])

    async def say(self, text, **options):
        self.messages = self.with_next(text)
        ask = self._sdk.chat.completions.create
        answer = await ask(model="shop", messages=self.messages, stream=self._stream, **self._options, **options)
        if self._stream:
            reply = "".join([chunk.choices[0].delta.content or "" async for chunk in answer])
        else:
            reply = answer.choices[0].message.content
        self.messages.append({"role": "assistant", "content": self._keep(reply)})
        return visible(reply)


def visible(text):
    return re.sub("[\u2061-\u2064]", "", text)


@pytest.fixture
async def sdk(client):
    async with openai.AsyncOpenAI(base_url=f"{client.url}/v1", api_key=KEY, max_retries=0) as opened:
        yield opened


@pytest.mark.parametrize(
    ("stream", "keep"),
    [(False, str), (True, str), (True, lambda reply: reply[:40]), (True, lambda reply: visible(reply)[:8])],
    ids=["whole", "streamed", "cut", "cut and unmarked"],
)
async def test_variables_carry_across_turns(sdk, api, stream, keep):
    chat = Chat(sdk, stream, keep)
    assert await chat.say("Здравствуйте") == "Назовите номер заказа."
    assert await chat.say("482915") == "Заказ собран Назовите телефон."
    assert await chat.say(PHONE) == "Готово"
    assert (len(api.to("/status")), len(api.to("/book"))) == (1, 1)
    assert await chat.say("Ещё вопрос") == "Назовите номер заказа."


@pytest.mark.parametrize("named", [False, True])
async def test_two_callers_with_the_same_words_keep_their_own_state(sdk, api, named):
    first, second = (
        Chat(sdk, **({"keep": visible, "extra_headers": {"X-Conversation-Id": id}} if named else {})) for id in "ab"
    )
    for line in ("Здравствуйте", "482915"):
        assert await first.say(line) == await second.say(line)
    await second.say(PHONE)
    await first.say(PHONE)
    assert [request.json["cart"] % 10 for request in api.to("/book")] == [2, 1]


async def test_twins_that_cannot_be_told_apart_are_refused_rather_than_mixed(sdk, api):
    first, second = Chat(sdk, keep=visible), Chat(sdk, keep=visible)
    await first.say("482915")
    await second.say("482915")
    with pytest.raises(openai.ConflictError, match="X-Conversation-Id"):
        await first.say(PHONE)
    assert not api.to("/book")


@pytest.mark.parametrize("options", [{}, {"keep": visible, "extra_headers": {"X-Conversation-Id": "a"}}])
async def test_a_repeat_gets_the_first_answer_though_a_twin_is_waiting(sdk, api, options):
    chat, twin = Chat(sdk, **options), Chat(sdk)
    assert await chat.say("Здравствуйте") == await twin.say("Здравствуйте")
    assert await chat.say(EVERYTHING) == await chat.regenerate() == "Заказ собран Готово"
    assert len(api.to("/book")) == 1
    await twin.say(EVERYTHING)
    assert len({request.json["call"] for request in api.to("/book")}) == 2


@pytest.mark.parametrize("stream", [False, True])
async def test_two_callers_whose_first_message_is_the_same_write_are_both_served(sdk, api, stream):
    replies = await asyncio.gather(*(Chat(sdk, stream).say(EVERYTHING) for _ in range(2)))
    assert [*replies, await Chat(sdk, stream).say(EVERYTHING)] == ["Заказ собран Готово"] * 3
    assert len({request.json["call"] for request in api.to("/book")}) == 3


async def test_a_write_whose_answer_never_arrived_is_made_again_only_if_the_caller_insists(sdk, api, monkeypatch):
    monkeypatch.setattr(repeats, "PATIENCE", 0.2)
    gate, chat = asyncio.Event(), Chat(sdk)
    api.answers["/book"] = (Answer({}, gate=gate), {})
    async with await sdk.chat.completions.create(model="shop", messages=chat.with_next(EVERYTHING), stream=True):
        await api.has_received(2)
    assert ALREADY_SENT in await chat.say(EVERYTHING)
    gate.set()
    assert len(api.to("/book")) == 1
    assert await chat.say(EVERYTHING) == "Заказ собран Готово"
    assert len(api.to("/book")) == 2


async def test_a_request_that_was_given_up_does_not_write_after_its_repeat_has(sdk, api, client):
    gate = asyncio.Event()
    api.answers["/status"] = (Answer({"status": "собран", "cart": 1}, gate=gate), {"status": "собран", "cart": 2})
    given_up = asyncio.create_task(Chat(sdk).say(EVERYTHING))
    await api.has_received(1)
    given_up.cancel()
    await asyncio.wait([given_up])
    await Chat(sdk).say(EVERYTHING)
    gate.set()
    await client.service.turns.tasks.drain(30)
    assert [request.json["cart"] for request in api.to("/book")] == [2]


async def test_the_clients_own_retry_after_a_lost_answer_does_not_write_twice(client, api):
    lost = []

    async def lose_the_first(response):
        if not lost:
            lost.append(await response.aread())
            raise httpx2.ReadError("lost")

    losing = openai.DefaultAsyncHttpxClient(event_hooks={"response": [lose_the_first]})
    async with openai.AsyncOpenAI(base_url=f"{client.url}/v1", api_key=KEY, http_client=losing) as sdk:
        assert (await Chat(sdk).say(EVERYTHING)).startswith(ALREADY_SENT)
    assert ("Готово" in lost[0].decode(), len(api.to("/book"))) == (True, 1)


async def test_a_client_that_drops_marks_can_repeat_a_request(sdk, api):
    chat = Chat(sdk, keep=visible)
    await chat.say("Здравствуйте")
    assert await chat.say("482915") == await chat.regenerate()
    await chat.say(PHONE)
    assert (await chat.regenerate()).startswith(ALREADY_SENT)
    assert (len(api.to("/status")), len(api.to("/book"))) == (1, 1)


async def test_an_on_start_write_does_not_hold_up_a_twin(sdk, api, client, shop):
    await client.publish(shop.replace("run: on_end", "run: on_start").replace('why: "{call.end_reason}", ', ""))
    assert await Chat(sdk).say("Здравствуйте") == await Chat(sdk).say("Здравствуйте")
    assert len(api.to("/log")) == 2


@pytest.mark.parametrize("opening", ["fetched once", "made up", "one drops marks"])
async def test_callers_with_one_opening_do_not_meet(sdk, api, opening):
    first, second = Chat(sdk), Chat(sdk, keep=visible if opening == "one drops marks" else str)
    if opening == "fetched once":
        greeting = (await sdk.chat.completions.create(model="shop", messages=[])).choices[0].message.content
        first.messages = second.messages = [{"role": "assistant", "content": greeting}]
    elif opening == "made up":
        first.messages = second.messages = [{"role": "user", "content": "Алло"}, {"role": "assistant", "content": "Да"}]
    else:
        await second.say("Здравствуйте")
        await first.say("Здравствуйте")
    await second.say("482915")
    await first.say("482915")
    await first.say(PHONE)
    await second.say(PHONE)
    assert [request.json["cart"] % 10 for request in api.to("/book")] == [2, 1]


async def test_a_mark_is_never_a_piece_of_its_own_and_metadata_keeps_its_digits(client):
    body = b'{"model":"shop","stream":true,"messages":[],"metadata":{"note":1.10}}'
    got = await client("POST", "/v1/chat/completions", data=body, headers={"Content-Type": "application/json"})
    assert re.findall('"content":"([\u2061-\u2064]*)([^"]+)"}', got.body.decode())[0][1] == "Назовите номер заказа."
    assert b'"note":1.10' in (await client("GET", f"/api/conversations/{got.headers['X-Minutka-Conversation']}")).body


async def test_an_edited_message_keeps_what_was_said_before_it(sdk, api):
    chat = Chat(sdk)
    await chat.say(f"мой телефон {PHONE}")
    await chat.say("минуту")
    del chat.messages[-2:]
    assert "Готово" in await chat.say("заказ 482915")


async def test_models_greeting_and_errors(sdk):
    assert [model.id async for model in sdk.models.list()] == ["shop"]
    assert (await sdk.models.retrieve("shop")).id == "shop"
    greeting = await sdk.chat.completions.create(model="shop", messages=[{"role": "system", "content": "x"}])
    assert visible(greeting.choices[0].message.content) == "Назовите номер заказа."
    with pytest.raises(openai.NotFoundError, match="no agent"):
        await sdk.chat.completions.create(model="gpt", messages=[{"role": "user", "content": "x"}], stream=True)


async def test_a_retry_with_a_key_is_one_turn_and_leaves_nothing_for_a_twin(sdk, api, client):
    first, second = Chat(sdk), Chat(sdk)
    for number, line in enumerate(("Здравствуйте", "482915")):
        keyed = {"Idempotency-Key": str(number)}
        await sdk.chat.completions.create(model="shop", messages=first.with_next(line), extra_headers=keyed)
        await first.say(line, extra_headers=keyed)
        await second.say(line)
    await second.say(PHONE)
    await first.say(PHONE)
    assert [request.json["cart"] % 10 for request in api.to("/book")] == [2, 1]
    assert len((await client.ok("GET", "/api/conversations"))["conversations"]) == 2


async def test_a_greeting_in_the_history_does_not_take_anothers_conversation(sdk, client):
    await sdk.chat.completions.create(model="shop", messages=[], metadata={"note": "private"})
    chat = Chat(sdk)
    chat.messages.append({"role": "assistant", "content": "Назовите номер заказа."})
    await chat.say("482915")
    (found,) = (await client.ok("GET", "/api/conversations?search=482915"))["conversations"]
    assert not found["variables"].get("note")


async def test_twins_keep_the_versions_that_they_began_with(sdk, client, shop):
    old, new = Chat(sdk), Chat(sdk)
    await old.say("Здравствуйте")
    await client.publish(shop.replace("«Заказ {status}»", "«Посылка {status}»"))
    await new.say("Здравствуйте")
    assert (await old.say("482915")).startswith("Заказ")
    assert (await new.say("482915")).startswith("Посылка")


async def test_words_whose_reply_was_never_heard_are_not_heard_twice(sdk, client):
    chat = Chat(sdk, extra_headers={"X-Conversation-Id": "a"})
    await chat.say("Здравствуйте")
    del chat.messages[-1]
    await chat.say("482915")
    transcript = (await client.ok("GET", "/api/export?format=jsonl"))["transcript"]
    assert [line["text"] for line in transcript if line["role"] == "caller"] == ["Здравствуйте", "482915"]


async def test_a_cut_stream_that_is_asked_for_again_is_answered_in_full(sdk, api, client, shop):
    await client.publish(shop.replace("2. Вызвать STATUS.", "2. Сказать: «Ищу». Вызвать STATUS."))
    chat = Chat(sdk, metadata={"note": "x"})
    await chat.say("Здравствуйте")
    api.answers["/status"] = (never(), {"status": "собран", "cart": 1})
    async with await sdk.chat.completions.create(model="shop", messages=chat.with_next("482915"), stream=True):
        await api.has_received(1)
    assert "собран" in await chat.say("482915")
