"""Which words are taken by rule, and what the model is shown of the rest."""

import json

import pytest
from support.talking import tell, whole

LISTENS = "You fill in a form"


@pytest.fixture
def start(runtime, load):
    async def started(variables, greeting="Hello!", last="Use FIND.", **request):
        lines = [*(f"Get {name}." for name in variables), last]
        find = {"url": "API/find", "params": {name: f"{{{name}}}" for name in variables}, **request}
        keys = {"name": "t", "mode": "steps", "greeting": greeting, "variables": variables}
        instruction = "\n".join(f"{number}. {line}" for number, line in enumerate(lines, 1))
        requests = {"FIND": find, "LOOK": {"url": "API/look"}}
        call = runtime.conversation(load(json.dumps(keys | {"instruction": instruction, "requests": requests})))
        await whole(call.start())
        return call

    return started


@pytest.mark.parametrize(
    ("lines", "sport"),
    [
        (["I run a shop and need a gym"], None),
        (["I need a gym for running"], "running"),
        (["hello", "I like to run a lot"], "running"),
        (["hello", "I run a shop, and want boxing"], "boxing"),
        (["запишите меня на гимнастику с тренером"], "гимнастика"),
    ],
)
async def test_a_stem_alone_chooses_only_when_the_choice_was_asked_for(start, lines, sport):
    call = await start({"sport": {"description": "Sport", "choices": ["running", "boxing", "гимнастика"]}})
    await tell(call, *lines)
    assert call.variables.get("sport") == sport


async def test_a_number_in_a_sentence_is_not_given_to_the_choice_that_was_asked_for(start, model):
    counts = {"choices": ["1", "2", "3"]}
    call = await start({"desks": {"description": "Desks", **counts}, "screens": {"description": "Screens", **counts}})
    await tell(call, "hello")
    model.jobs[LISTENS] = {"Screens": "2"}
    await tell(call, "it must have 2 screens")
    assert dict(call.variables) == {"screens": "2"}
    assert not (await tell(call, "three")).of("model")


async def test_a_long_answer_can_refine_a_value_and_volunteer_a_flag(start, model, api):
    size = {"description": "Size", "choices": ["small", "large"]}
    call = await start(
        {"town": {"description": "Town"}, "size": size, "pets": {"description": "Pets", "type": "boolean"}}
    )
    model.jobs[LISTENS] = {"Town": "Kent", "Pets": "yes"}
    await tell(call, "somewhere in Kent that takes pets")
    model.jobs[LISTENS] = {"Town": "Dover"}
    await tell(call, "a large flat in Dover would be ideal")
    assert dict(api.received[0].query) == {"town": "Dover", "size": "large", "pets": "true"}


async def test_a_value_that_is_taken_back_is_asked_for_again(start, model, api):
    call = await start(
        {"town": {"description": "Town"}, "size": {"description": "Size", "choices": ["small", "large"]}}
    )
    model.jobs[LISTENS] = {"Town": "Dover"}
    await tell(call, "a flat in Dover")
    model.jobs[LISTENS] = {}
    assert "town" in (await tell(call, "a large one, but not in Dover")).text
    assert not api.received


async def test_a_plain_no_answers_a_choice_of_true_and_false(start, model):
    call = await start({"shared": {"description": "Whether it is shared", "choices": ["True", "False"]}}, greeting="")
    await tell(call, "no thanks")
    assert call.variables["shared"] == "False"
    assert not model.received


async def test_numbers_with_no_type_are_dictated_and_changed_with_no_model(start, model, api):
    phone = {"description": "Номер телефона. Если начинается на 8, замени её на 7."}
    variables = {"order": {"description": "Шестизначный номер заказа"}, "phone": phone}
    call = await start(variables, greeting="")
    await tell(call, "сорок восемь двадцать девять", "пятнадцать", "8 916", "123 45 67")
    assert dict(api.received[0].query) == {"order": "482915", "phone": "79161234567"}
    assert not model.received


@pytest.mark.parametrize(("verdict", "sent"), [("yes", 1), ("no", 0), ("unknown", 0)])
async def test_a_wish_is_judged_with_its_action_and_without_responses(start, model, api, verdict, sent):
    api.answers["/look"], model.jobs["only if the caller asks"] = {"note": "they did ask"}, {"answer": verdict}
    call = await start({}, last="Use LOOK. Do not use FIND unless the caller asks.", prompt="Find a spare part")
    await tell(call, "my tap leaks")
    assert len(api.to("/find")) == sent
    assert "Find a spare part" in model.all_it_read and "they did ask" not in model.all_it_read
