from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.api import Answer
from support.command import minutka
from support.scripted_model import Call
from support.talking import whole

from minutka import AgentError, examples, parse_agent
from minutka.examples.serving import example_apis
from minutka.scenarios import junit_xml, run_scenarios, scenario_from_conversation

SHOP = """
name: shop
mode: steps
greeting: Your order number?
instruction: |
  1. Get the order.
  2. Call STATUS.
  3. Say "It is {status} and costs {price}."
auth:
  shop: {type: oauth2, token_url: API/token, client_id: a, client_secret: "{secret.UNSET}"}
variables:
  order: {description: Order, type: digits, length: 3, ask: "Your order number?"}
  price: {type: number, divide_by: 100}
requests:
  STATUS:
    url: API/status/{order}
    auth: shop
    params: {call: "{call.id}"}
    timeout: 60
    delayed_phrase: Still looking.
    save: {status: rows.1.status, price: rows.1.price, tag: "$.rows[?@.tag].tag"}
    show: [rows.1.status]
"""
OPEN_SHOP = SHOP.replace("    auth: shop\n", "")
ROWS = {"rows": [{"tag": "new"}, {"status": "packed", "price": 1050}]}


def scenarios_of(name):
    return (Path(examples.__file__).parent / f"{name}.scenarios.yaml").read_text()


def example(name, *change):
    source = examples.source(name)
    assert not change or change[0] in source
    return parse_agent("mode: steps\n" + (source.replace(*change) if change else source))


def one(**keys):
    return "scenarios:\n  - name: one\n" + "".join(f"    {key}: {value}\n" for key, value in keys.items())


@pytest.mark.parametrize("name", examples.NAMES)
async def test_the_examples_pass_their_scenarios(name, settings):
    report = await run_scenarios(scenarios_of(name), example(name), settings=settings)
    assert report.passed, report.describe()


@pytest.mark.parametrize(
    ("name", "change", "difference"),
    [
        ("order-status", ('["{order}"]', '["{phone}"]'), 'body.orders.0 should be "482915", but is "12025550143"'),
        ("order-status", ("delivery_date: date", "delivery_date: day"), 'should be "2027-03-05", but is absent'),
        ("order-status", ("on its way", "lost"), "should say “Your order is on its way”, but said"),
        ("confirm-delivery", ("Shall I move the delivery to {new_day}?", "false"), "turn 2: MOVE should not be sent"),
        ("clinic", ("{время.id}", "{время.start}"), 'ЗАПИСЬ body.slot: ожидалось "2027-03-02T10:30"'),
    ],
)
async def test_a_broken_agent_fails_with_a_readable_difference(name, change, difference, settings):
    report = await run_scenarios(scenarios_of(name), example(name, *change), settings=settings)
    assert not report.passed
    assert difference in report.describe()


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ({"body": ROWS}, "{said: It is packed, variables: {price: 10.5}}"),
        ({"body": ROWS, "delay": 1}, "{said: It is packed, not_said: Still looking}"),
        ("fails", "{sent: STATUS, not_said: packed}"),
        ([404, {"body": ROWS}], "{sent: {STATUS: {times: 2, path: /status/124}}, said: packed}"),
    ],
)
async def test_answers_need_neither_the_api_nor_its_secrets(answer, expected, load, settings, api):
    turns = "[123, 124]" if isinstance(answer, list) else "[123]"
    report = await run_scenarios(
        one(api={"STATUS": answer}, turns=turns, expect=expected), load(SHOP), settings=settings
    )
    assert report.passed, report.describe()
    assert not api.received


@pytest.mark.parametrize(
    ("change", "answer", "expected"),
    [
        (("timeout: 60", "timeout: 0.4"), "hangs", "{said: Still looking, ended: timeout}"),
        (("delayed_phrase", "prompt"), {"delay": 300}, "{ended: timeout}"),
        (("delayed_phrase", "prompt"), {"delay": 59.999, "body": ROWS}, "{said: It is packed}"),
    ],
)
async def test_a_slow_answer_is_judged_by_its_delay_and_not_by_the_clock(change, answer, expected, load, settings):
    text = one(api={"STATUS": answer}, turns="[123]", expect=expected)
    report = await run_scenarios(text, load(SHOP.replace(*change)), settings=settings)
    assert report.passed, report.describe()


async def test_the_real_api_is_reached_only_when_asked(load, settings, api):
    api.answers["/status/123"], text = ROWS, one(turns="[123]", expect="{sent: STATUS}")
    report = await run_scenarios(text, load(OPEN_SHOP), settings=settings)
    assert ("no answer for it" in report.describe(), report.passed, api.received) == (True, False, [])
    assert (await run_scenarios(text, load(OPEN_SHOP), settings=settings, live=True)).passed
    assert len(api.received) == 1


async def test_a_pass_rate_and_junit(load, settings, model):
    agent = load(SHOP.replace("steps", "model"))
    text = one(api="{STATUS: 200}", turns='["<123>\\x01"]', expect="{sent: STATUS}")
    for head, passed in (("runs: 2\n", False), ("runs: 2\npass_rate: 0.5\n", True)):
        model.script = [Call("STATUS", {"order": "123"}), "Done.", "I won't."]
        report = await run_scenarios(head + text, agent, settings=settings)
        assert (report.results[0].pass_rate, report.passed) == (0.5, passed)
        failure = ElementTree.fromstring(junit_xml([report]).encode()).find("testsuite/testcase/failure")
        assert failure is None if passed else "Caller: <123>" in failure.text


async def test_a_model_plays_the_caller(load, settings, model):
    text = one(api={"STATUS": {"body": ROWS}}, goal="Learn about order 123", max_turns=1, expect="{said: packed}")
    model.jobs["Learn about order 123"] = "123"
    assert (await run_scenarios(text, load(SHOP), settings=settings)).passed
    assert model.received[0].json["messages"][-1] == {"role": "user", "content": "Your order number?"}
    for reply, difference in (("HANGUP", "should say “packed”"), (Answer(status=401), "the model failed")):
        model.jobs["Learn about order 123"] = reply
        assert difference in (await run_scenarios(text, load(SHOP), settings=settings)).describe()


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (one(turns="[1]"), "checks nothing"),
        (one(expect="{not_sent: STATOS}"), "scenarios:3: .*Did you mean “STATUS”"),
        (one(turns="[{caller: a, siad: b}]"), "Did you mean “said”"),
        (one(api="{STATUS: hang}", expect="{said: a}"), "Did you mean “hangs”"),
        (one(now="soon", expect="{said: a}"), "not a date"),
        ("scenarios: []", "a list under"),
        ("- a", "a list under"),
    ],
)
async def test_mistakes_in_a_scenario_file(text, mistake, load, settings):
    with pytest.raises(AgentError, match=mistake):
        await run_scenarios(text, load(SHOP), settings=settings)


async def recorded(runtime, agent, lines, variables=None, **options):
    call = runtime.conversation(agent, variables)
    turns = [(None, await whole(call.start())), *[(line, await whole(call.reply(line))) for line in lines]]
    turns.append((None, await whole(call.finish())))
    stored = [(line, [asdict(event) for event in events]) for line, events in turns]
    return scenario_from_conversation(agent, variables or {}, stored, **options)


@pytest.mark.parametrize(
    ("name", "lines", "change"),
    [
        ("order-status", ["111222", "2025550143", "482915", "2025550143"], ("data.0.status}", "data.0.state}")),
        ("clinic", ["записаться", "завтра", "в десять тридцать", "89161234567", "да"], ("Ждём вас!", "Пока!")),
        ("confirm-delivery", ["no", "in five days", "yes"], ("method: PUT", "method: POST")),
    ],
)
async def test_a_conversation_becomes_a_scenario_that_guards_it(name, lines, change, runtime, settings):
    async with example_apis() as port:
        agent = parse_agent(f"mode: steps\n{examples.source(name, port)}")
        text = await recorded(runtime, agent, lines, examples.STARTING_VARIABLES.get(name))
    report = await run_scenarios(text, example(name), settings=settings)
    assert report.passed, report.describe()
    assert not (await run_scenarios(text, example(name, *change), settings=settings)).passed


async def test_a_recording_keeps_its_day_and_what_no_body_can_be_rebuilt_for(runtime, load, settings, api):
    api.answers["/status/123"], started = ROWS, datetime(2020, 6, 15, 12, tzinfo=UTC)
    text = await recorded(runtime, load(OPEN_SHOP), ["123"], started=started)
    assert ("now: 2020-06-1" in text, "tag: new" in text) == (True, True)
    report = await run_scenarios(text, load(OPEN_SHOP), settings=settings)
    assert report.passed, report.describe()


async def test_a_recording_of_model_mode_does_not_expect_the_model_s_words(runtime, load, settings, api, model):
    api.answers["/status/123"], agent = ROWS, load(OPEN_SHOP.replace("steps", "model"))
    model.script = [Call("STATUS", {"order": "123"}), "All packed!", Call("STATUS", {"order": "123"}), "It is ready."]
    report = await run_scenarios(await recorded(runtime, agent, ["123"]), agent, settings=settings)
    assert report.passed, report.describe()
    assert not model.script


async def test_the_command(tmp_path, model):
    agent, junit = tmp_path / "shop.yaml", tmp_path / "junit.xml"
    agent.write_text("mode: steps\n" + examples.source("order-status").replace("on its way", "lost"))
    (tmp_path / "shop.scenarios.yaml").write_text(scenarios_of("order-status"))
    code, output = await minutka("test", agent, "--runs", 2, "--junit", junit, MINUTKA_MODEL_URL=f"{model.url}/v1")
    assert (code, output.splitlines()[-1]) == (1, "2 passed, 1 failed")
    assert "FAIL  An order on its way (0 of 2 runs passed)" in output
    assert ElementTree.parse(junit).find("testsuite").get("failures") == "1"
