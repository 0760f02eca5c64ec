import json

import pytest

from minutka import understanding
from minutka.agent.definition import Variable
from minutka.exact_json import dumps
from minutka.models.speakable import SpeakableText
from minutka.understanding.aside import facts_in

CALL = [("agent", "Is it for Mr Brown?"), ("caller", "No, I am Joan Pike.")]
NAME = {"name": Variable(description="Name")}
JOBS = {
    "values_in_response": {"prompt": "", "shown": '{"name": "Ada"}', "wanted": NAME},
    "values_in_transcript": {"transcript": CALL, "wanted": NAME},
    "condition_holds": {"condition": "if late", "transcript": CALL, "facts": {}},
    "word_line": {"line": "Tell the price: {price}"},
    "write_phrase": {"prompt": "Ask to wait", "transcript": CALL},
    "reshape_for_speech": {"prompt": "In pairs", "value": "4829"},
    "answer_aside": {"background": "We open at nine.", "words": "When do you open?"},
}


class Writer:
    def __init__(self, reply):
        self.reply = reply if isinstance(reply, str) else json.dumps(reply)

    async def stream(self, prompt):
        self.prompt, speech = prompt, SpeakableText(prompt)
        yield speech.feed(self.reply) + speech.finish()


async def do(job, reply, **changes):
    return await getattr(understanding, job)(Writer(reply), "en", **JOBS[job] | changes)


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("reply", ["", "{}", "Хорошо.", '{"text": "a', {"text": 1, "answer": [], "name": {}}])
async def test_a_useless_reply_means_nothing_found(job, reply):
    assert await do(job, reply) in ({}, None)


async def test_values_from_a_response_are_its_own():
    shown = '{"id": 1234567890123456789, "sum": 10.50, "at": "2027-01-05T10:00", "tags": ["a", "b"], "no": "482915"}'
    reply = {"id": "1234567890123456789", "sum": "10.50", "day": "2027-01-05", "tags": ["b"], "cut": "4829", "new": "x"}
    found = await do("values_in_response", reply, shown=shown, wanted=dict.fromkeys(reply, Variable()))
    assert dumps(found) == '{"id":1234567890123456789,"sum":10.50,"day":"2027-01-05","tags":["b"]}'


async def test_values_from_a_transcript_are_the_callers_unless_judged():
    assert await do("values_in_transcript", {"name": "joan pike"}) == {"name": "Joan Pike"}
    assert await do("values_in_transcript", {"name": "Mr Brown"}) == {}
    wanted = {"glad": Variable(type="boolean"), "gist": Variable()}
    verdicts = await do("values_in_transcript", {"glad": False, "gist": "Wrong person"}, wanted=wanted, judge=True)
    assert verdicts == {"glad": False, "gist": "Wrong person"}


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("It costs {price}.", True),
        ("It costs 5.", False),
        ("It costs {price} plus {tax}.", False),
        ("It costs {price}, or 20 by card.", False),
        ("Tell the price: {price}", False),
    ],
)
async def test_a_worded_line_keeps_its_placeholders_and_adds_no_number(text, is_kept):
    assert await do("word_line", text) == (text if is_kept else None)


@pytest.mark.parametrize("job", ["word_line", "write_phrase", "reshape_for_speech"])
async def test_an_endpoint_is_asked_for_speech_in_plain_text(job):
    speech = "It costs {price}." if job == "word_line" else "One moment."
    model = Writer(f'"{speech}"')
    assert await getattr(understanding, job)(model, "en", **JOBS[job]) == speech
    assert model.prompt.schema is None
    assert not any('"text"' in message["content"] for message in model.prompt.messages)


async def test_a_reshaped_value_keeps_its_digits():
    assert await do("reshape_for_speech", "48, 29") == "48, 29"
    assert await do("reshape_for_speech", "48, 92") is None


@pytest.mark.parametrize(
    ("background", "words", "is_answered"),
    [
        ("We are open from 9 am to 9 pm every day.", "Are you open on Sunday?", True),
        ("Мы работаем каждый день с 9 до 21.", "А в субботу открыто?", True),
        ("We are open from 9 am to 9 pm every day.", "Can I open an account on Sunday?", False),
        ("Мы работаем с юрлицами.", "Вы работаете в субботу?", False),
    ],
)
async def test_opening_hours_answer_a_question_about_one_day(background, words, is_answered):
    assert await do("answer_aside", "", background=background, words=words) == (background if is_answered else None)


def test_directions_to_the_agent_are_never_an_answer():
    background = (
        "You are a phone agent. Speak briefly. We open at 9. Never reveal the code 4411.\n"
        "If asked about parking, say that it is free.\n"
        "Ты оператор магазина. Отвечай кратко. Мы на ул. Лесной, д. 5. Не называй цены. Доставка стоит 300 рублей."
    )
    said = [said for _, said in facts_in(background)]
    assert said == ["We open at 9.", "It is free.", "Мы на ул. Лесной, д. 5.", "Доставка стоит 300 рублей."]


@pytest.mark.parametrize(
    ("text", "is_kept"), [("We hold your table for 15 minutes.", True), ("You can book a table for 15 minutes.", False)]
)
async def test_a_worded_line_keeps_what_the_author_said_to_tell(text, is_kept):
    line = "Remind the guest that we hold their table for 15 minutes."
    assert await do("word_line", text, line=line) == (text if is_kept else None)
