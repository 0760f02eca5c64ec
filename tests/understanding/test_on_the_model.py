"""Each job on the real embedded model. The callers are those that the prompts were developed on."""

from pathlib import Path

import pytest
import yaml
from support.embedded import embedded_model

from minutka import understanding
from minutka.agent.definition import Variable

pytestmark = pytest.mark.model
AGENTS = yaml.safe_load((Path(__file__).parents[2] / "benchmarks/callers/dialogues/values.yaml").read_text("utf-8"))


@pytest.mark.parametrize("agent", AGENTS[::2], ids=lambda agent: agent["language"])
async def test_a_caller_is_understood(agent):
    wanted, known = {name: Variable(**keys) for name, keys in agent["variables"].items()}, {}
    for turn, (words, given) in enumerate(agent["calls"][0]):
        asked = next(name for name in wanted if name not in known) if turn else None
        question = f"{wanted[asked].description}?" if asked else "Hello!"
        found = await understanding.values_in_words(
            embedded_model(),
            agent["language"],
            words=words,
            question=question,
            asked=asked,
            wanted=wanted,
            known=known,
            background=agent["about"],
        )
        # A flag that is only hinted at may be left for its own question.
        hinted = {name for name in given if wanted[name].type == "boolean" and name != asked}
        assert given.keys() - hinted <= found.keys() <= given.keys(), (words, found)
        assert all(found[name].removeprefix("the ") in given[name].split("|") for name in found), found
        known |= found


async def test_a_value_is_found_in_a_response():
    wanted = {"статус": Variable(description="Статус заказа"), "курьер": Variable(description="Имя курьера")}
    shown = '{"data":[{"id":7,"status":"собран"}]}'
    found = await understanding.values_in_response(embedded_model(), "ru", prompt="", shown=shown, wanted=wanted)
    assert found == {"статус": "собран"}


@pytest.mark.parametrize(("status", "holds"), [("delayed", True), ("on time", False)])
async def test_a_condition_is_judged(status, holds):
    case = {"condition": "if the order is late", "transcript": [], "facts": {"status": status}}
    assert await understanding.condition_holds(embedded_model(), "en", **case) is holds


@pytest.mark.parametrize(
    ("words", "answer"), [("When do you close?", "We are open from 9 to 21."), ("Is it red?", None)]
)
async def test_a_side_question_is_answered_only_from_the_instruction(words, answer):
    background = "You are a phone agent. We are open from 9 to 21. Delivery costs $5."
    assert await understanding.answer_aside(embedded_model(), "en", background=background, words=words) == answer
