import asyncio
import os
import shlex
import signal
import sys

import pytest
from support.api import Answer, never
from support.command import minutka, spawn
from support.embedded import require_embedded
from support.scripted_model import Call

AGENT = """
name: t
greeting: Hello!
instruction: "1. Use LOOK."
variables: {n: {description: Number, type: digits}}
requests:
  LOOK: {url: "API/look/{n}", save: {status: s}, show: s, timeout: 60}
  LOG: {run: on_end, method: POST, url: API/log}
"""


@pytest.fixture
def file(tmp_path, api):
    path = tmp_path / "agent.yaml"
    path.write_text(AGENT.replace("API/", f"{api.url}/"))
    return path


@pytest.fixture
def scripted(model):
    return {"MINUTKA_MODEL_URL": f"{model.url}/v1", "MINUTKA_MODEL": "scripted"}


async def test_check_shows_the_plan_or_the_mistakes(file):
    code, output = await minutka("check", file)
    assert code == 0 and "1. send LOOK" in output
    file.write_text("name: t\ninstrution: x")
    code, output = await minutka("check", file)
    assert code == 1 and f"{file}:2: instrution" in output


async def test_request(file, api):
    api.answers = {"/look/5": {"s": "packed", "other": 1}, "/look/6": Answer(status=404)}
    code, output = await minutka("request", file, "LOOK", "--var", "n=5")
    assert code == 0 and 'saved status = "packed"' in output and 'sees: {"s":"packed"}' in output
    assert await minutka("request", file, "LOOK") == (1, "LOOK: no value for n\n")
    assert (await minutka("request", file, "LOOK", "--var", "n=6"))[0] == 1
    assert "did you mean LOOK" in (await minutka("request", file, "LOK"))[1]


async def test_chat_traces_requests_and_keeps_escape_codes_off_the_terminal(file, api, model, scripted):
    api.answers["/look/5"], model.script = {"s": "packed"}, [Call("LOOK", {"n": "5"}), "Packed.\x1b[2J[red]"]
    code, output = await minutka("chat", file, typed="order 5\n", **scripted)
    assert code == 0 and "\x1b" not in output
    for shown in ("→ LOOK GET", "← LOOK 200 in", 'status = "packed"', 'sees {"s":"packed"}', "Agent: Packed.", "[red]"):
        assert shown in output


async def test_a_dead_model_is_named(file, model, scripted):
    model.script = [Answer(status=500)] * 5
    code, output = await minutka("chat", file, typed="hi\n", **scripted)
    assert code == 1 and "500" in output and "technical trouble" in output


async def test_ctrl_c_hangs_up_cleanly(file, api, model, scripted):
    api.answers["/look/5"], model.script = never(), [Call("LOOK", {"n": "5"})]
    process = await spawn("chat", file, **scripted)
    process.stdin.write(b"5\n")
    await api.has_received(1)
    process.send_signal(signal.SIGINT)
    output = (await process.stdout.read()).decode()
    assert await process.wait() == 130
    assert "Traceback" not in output and len(api.to("/log")) == 1


@pytest.mark.model
async def test_the_demo_holds_a_whole_conversation_on_the_embedded_model():
    require_embedded()
    lines = [
        "Hi, before I start, how much is delivery?",
        "Right. I ordered a kettle last week, the number is four eight two, nine one five",
        "you can reach me on two oh two, five five five, oh one four three",
    ]
    code, output = await minutka("demo", typed="\n".join(lines) + "\n")
    assert code == 0, output
    assert "Delivery is free for orders over 50 dollars." in output
    assert '{"orders":["482915"]}' in output and "delivery?phone=12025550143" in output
    assert "Your order is on its way. It will arrive on " in output


async def test_a_chat_with_its_input_closed_hangs_up(file, api, scripted):
    command = shlex.join([sys.executable, "-m", "minutka", "chat", str(file)])
    process = await asyncio.create_subprocess_shell(f"{command} <&-", env=os.environ | scripted)
    assert (await process.wait(), len(api.to("/log"))) == (0, 1)
