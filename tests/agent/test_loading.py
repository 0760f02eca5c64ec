import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from minutka import AgentError, examples, load_agent, parse_agent
from minutka.agent.schema import json_schema

HEAD = "name: t\ninstruction: Use R.\n"
CLEAN = examples.source("order-status-ru")


def mistakes(text):
    with pytest.raises(AgentError) as error:
        parse_agent(text, "a.yaml")
    return str(error.value)


def warnings(text):
    return "\n".join(warning.describe("") for warning in parse_agent(text).warnings)


def test_every_mistake_is_reported_at_once_with_line_and_fix():
    report = mistakes(
        "name: t\n"
        "instruction: Скажи {статсу} и вызови {ЗАПРОС}.\n"
        "greting: Привет\n"
        "variables:\n"
        "  статус: {type: digts}\n"
        "  номер заказа: {}\n"
        "  тeлефон: {}\n"
        "  статус: {}\n"
        "requests:\n"
        "  ЗАПРОС: {timeout: скоро, save: {итог: data..x}}\n"
    ).splitlines()
    expected = [
        ("a.yaml:2: instruction", "Может быть, «статус»?"),
        ("a.yaml:2: instruction", "без фигурных скобок"),
        ("a.yaml:3: greting", "«greeting»"),
        ("a.yaml:6: variables.номер заказа", "«номер_заказа»"),
        ("a.yaml:7: variables.тeлефон", "латинская «e»"),
        ("a.yaml:8: variables.статус", "уже есть в строке 5"),
        ("a.yaml:10: requests.ЗАПРОС.url", "обязательного ключа"),
        ("a.yaml:10: requests.ЗАПРОС.timeout", "нужно число"),
        ("a.yaml:10: requests.ЗАПРОС.save.итог", "не путь"),
    ]
    assert len(report) == len(expected)
    for line, (place, cause) in zip(report, expected, strict=True):
        assert line.startswith(place)
        assert cause in line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "one set of keys"),
        ("- a\n- b", "one set of keys"),
        ("name: t", "“instruction” is required"),
        (HEAD + "greeting: Note: we are closed", "in quotes"),
        (HEAD + "greeting: {name}, hello", "in quotes"),
        (HEAD + "variables:\n\ta: {}", "tab"),
        (HEAD + "variables:\n\u00a0\u00a0a: {}", "non-breaking"),
        (HEAD + "variables: {a: {description: Order number, as spoken}}", "a comma cut it"),
        (HEAD + "variables: {a: {type: digts}}", "Did you mean “digits”?"),
        (HEAD + "variables: {a: the order}", "Keys with values"),
        (HEAD + "variables: {a: {type: choice}}", "needs “choices”"),
        (HEAD + "variables: {a: {type: phone, length: 6}}", "type: digits"),
        (HEAD + "variables: {a: {type: date, format: '%x'}}", "YYYY"),
        (HEAD + "variables: {a: {}, b: {default: '{a}'}}", "only built-in"),
        (HEAD + "timezone: Europe/Moskow", "Europe/Moscow"),
        (HEAD + "country: Russia", "two-letter"),
        (HEAD + "mode: steps", "no numbered list"),
        (HEAD + "greeting: Hi {secret.KEY}", "only in a request"),
        (HEAD + "greeting: Hi {call.form}", "call.from"),
        (HEAD + "requests: {R: {url: shop.example/x}}", "http://"),
        (HEAD + "requests: {R: {url: 'http://a:99999/'}}", "http://"),
        (HEAD + "variables: {h: {}}\nrequests: {R: {url: 'http://{h}/x'}}", "not in its host"),
        (HEAD + "requests: {R: {url: 'http://a/{call.end_reason}'}}", "run: on_end"),
        (HEAD + "requests: {R: {url: 'http://a', body: '{\"a\": 1,}'}}", "trailing comma"),
        (HEAD + "requests: {R: {url: 'http://a', body: '{“a”: 1}'}}", "typographic"),
        (HEAD + "requests: {R: {url: 'http://a', body: '{\"a\" 1}'}}", "not JSON"),
        (HEAD + "requests: {R: {url: 'http://a', show: $.data.0}}", "$.data[0]"),
        (HEAD + "requests: {R: {url: 'http://a', phrase: {promt: x}}}", "Did you mean “prompt”?"),
        (HEAD + "requests: {R: {url: 'http://a', failed_phrase: {emty: x}}}", "HTTP status"),
        (HEAD + "requests: {R: {url: 'http://a', headers: {A B: x}}}", "header"),
        (HEAD + "requests: {R: {url: 'http://a', timeout: 0}}", "above zero"),
        (HEAD + "# " + "x" * 1_000_000, "1 MB"),
        (HEAD + "x: " + "[" * 100_000, "too deeply"),
        (HEAD + "requests: {R: {url: 'http://a', body: '" + "[" * 50_000 + "'}}", "too deeply"),
        ("a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(20)), "aliases"),
        ("a: &a [*a]", "alias"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_mistake_names_its_cause(text, cause):
    assert cause in mistakes(text)


def test_another_encoding_is_named():
    assert "UTF-8" in mistakes(CLEAN.encode("cp1251"))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(AgentError, match="No such file"):
        load_agent(tmp_path / "absent.yaml")


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("POST", "post"),
        f"---\n{CLEAN}\n\n",
        json.dumps(yaml.safe_load(CLEAN), indent="\t"),
    ],
    ids=["byte-order mark", "utf-16", "crlf", "lower-case method", "document mark", "json"],
)
def test_a_file_as_people_save_it_loads_the_same(saved):
    assert parse_agent(saved).definition == parse_agent(CLEAN).definition


def test_values_mean_what_was_typed():
    agent = parse_agent(
        HEAD + "variables:\n"
        "  a: {default: 007}\n  b: {default: no}\n  c: {default: 19:30}\n  d: {default: 2027-01-05}\n"
        "  e: {choices: [1, 1.50, yes], ask: Which one?}\n"
        "requests:\n  R:\n    url: http://a\n    params: {p: {a}, v: 1.10}\n"
        "    body: {n: 4, code: 007, list: [{b}], blank: {c: }}\n"
    )
    assert [agent.variables[name].default for name in "abcd"] == ["007", "no", "19:30", "2027-01-05"]
    assert agent.variables["e"].choices == ["1", "1.50", "yes"]
    assert agent.requests["R"].spec.params == {"p": ["{a}"], "v": ["1.10"]}
    assert agent.requests["R"].body == {"n": 4, "code": "007", "list": ["{b}"], "blank": {"c": None}}


def test_anchors_share_settings_between_requests():
    agent = parse_agent(HEAD + "requests:\n  R: &base {url: 'http://a', timeout: 3}\n  S: {<<: *base, url: 'http://b'}")
    assert (agent.requests["S"].spec.timeout, agent.requests["S"].spec.url) == (3, "http://b")


def test_language_follows_the_instruction():
    assert parse_agent("name: t\ninstruction: Вызови STATUS_REQUEST_WITH_A_LONG_NAME").language == "ru"
    assert parse_agent("name: т\ninstruction: Greet the caller").language == "en"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "requests: {R: {url: 'http://a'}, S: {url: 'http://a'}}", "never names “S”"),
        (HEAD + "variables: {total: {}}\nrequests: {R: {url: 'http://a', prompt: Send total}}", "neither sends"),
        (HEAD + "variables: {a: {description: The caller's phone}}", "type: phone"),
        (HEAD + "requests: {R: {url: 'http://a/search', method: POST}}", "read_only"),
        (HEAD + "variables: {a_b: {}}\ngreeting: Hi {a b}", "{a_b}"),
        (HEAD + "greeting: This is shop #5", "comment"),
    ],
)
def test_warnings(text, cause):
    assert cause in warnings(text)


def test_a_sound_agent_has_no_warnings():
    assert warnings(examples.source("order-status")) == warnings(examples.source("clinic")) == ""


def test_the_published_schema_is_current_and_fits_the_examples():
    schema = json.loads((Path(__file__).parents[2] / "docs/agent.schema.json").read_text())
    assert schema == json_schema(), "run `make schema`"
    for name in examples.NAMES:
        jsonschema.validate(json.loads(json.dumps(yaml.safe_load(examples.source(name)))), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"name": "t", "instruction": "x", "greting": "x"}, schema)


def test_every_mistake_is_listed_though_a_huge_file_gets_only_the_first_suggestions():
    declared = "".join(f"  v{number}: {{}}\n" for number in range(2000))
    used = "".join(f"{{v{number}x}}" for number in range(30))
    with pytest.raises(AgentError) as caught:
        parse_agent(f"{HEAD}greeting: '{used}'\nvariables:\n{declared}")
    assert ["Did you mean" in mistake.message for mistake in caught.value.mistakes] == [True] * 10 + [False] * 20
