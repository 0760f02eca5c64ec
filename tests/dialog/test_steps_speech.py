"""How saved values are written for the caller, and how they pick from long lists."""

import pytest
from support.clock import still_clock  # noqa: F401
from support.talking import tell, whole


@pytest.mark.parametrize(
    ("kind", "value", "said"),
    [
        (None, "2030-03-05", "March 5"),
        (None, ["2030-03-05", "2031-04-01"], "March 5, April 1, 2031"),
        (None, "2030-03-05T15:10:00", "March 5 at 3:10 PM"),
        (None, "2030-03-06T02:00:00Z", "March 5 at 8:00 PM"),
        (None, "2030-03-05T00:00:00Z", "March 5"),
        (None, "2030-03-05-17", "2030-03-05-17"),
        ("text", "2030-03-05", "2030-03-05"),
        ("date", "2030-03-06T02:00:00Z", "March 5"),
        ("time", "2030-03-06T02:00:00Z", "8:00 PM"),
    ],
)
async def test_a_saved_moment_is_said_as_a_person_would_on_the_agents_clock(runtime, load, api, kind, value, said):
    api.answers["/due"] = {"due": value}
    agent = load(
        {
            "name": "t",
            "mode": "steps",
            "timezone": "America/Chicago",
            "instruction": '1. Use DUE.\n2. Say "{due}"',
            "variables": {"due": {"type": kind}},
            "requests": {"DUE": {"url": "API/due", "save": {"due": "due"}}},
        }
    )
    assert (await whole(runtime.conversation(agent).start())).text == said


async def test_a_very_long_list_of_choices_stays_out_of_the_prompt(runtime, load, model):
    towns = [f"Town{letter}{other}" for letter in "bcdfghjklmnp" for other in "bcdfghjklmnp"]
    town = {"description": "Town", "choices": towns, "ask": "Where?"}
    agent = load({"name": "t", "mode": "steps", "instruction": "1. Get town.", "variables": {"town": town}})
    call = runtime.conversation(agent)
    await whole(call.start())
    assert "There are others too." in (await tell(call, "somewhere warm")).text
    assert model.received and "Townpp" not in model.all_it_read
    await tell(call, "I live in Townpp these days")
    assert call.variables["town"] == "Townpp"
