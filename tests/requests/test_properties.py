"""Seeded property tests: any value arrives unchanged, and none changes a request's structure."""

import json
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from minutka import parse_agent
from minutka.agent.paths import parse_path, prune
from minutka.requests.filling import fill_request
from minutka.requests.outcome import RequestFailed

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
awkward = st.sampled_from([*"\"'\\/?&=#%+ ;.\n{}", "..", "{v}", "{secret.S}", "%2F", "я", "' or 1 eq 1"])
texts = st.lists(awkward | st.text(max_size=4), max_size=6).map("".join)
scalars = st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | texts
keys = st.text("abя0_ -", min_size=1, max_size=3).filter(lambda key: key == key.strip())
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3))


def template(**request):
    agent = {
        "name": "t",
        "instruction": "R",
        "variables": {"v": {}},
        "requests": {"R": {"url": "http://h/x"} | request},
    }
    return parse_agent(json.dumps(agent)).requests["R"]


BODY = template(body='{"whole": "{v}", "bare": {v}, "deep": [{"x": "{v}"}], "other": 1}')
INSIDE = template(body={"text": "<{v}>"})
URL = template(url="http://h:81/a/{v}/b?x={v}&fixed=%7e", params={"y": "-{v}-"})
FILTER = template(params={"$filter": "Name eq '{v}' and Active"})
HEADER = template(headers={"X-V": "<{v}>"})


@seeded
@given(values)
def test_a_whole_placeholder_keeps_any_json_value(value):
    body = json.loads(fill_request(BODY, lambda ref: value).body)
    assert body == {"whole": value, "bare": value, "deep": [{"x": value}], "other": 1}


@seeded
@given(texts)
def test_text_inside_a_string_is_substituted_once(text):
    assert json.loads(fill_request(INSIDE, lambda ref: text).body) == {"text": f"<{text}>"}


@seeded
@given(texts)
def test_a_value_cannot_reshape_a_url(text):
    try:
        url = urlsplit(fill_request(URL, lambda ref: text).url)
    except RequestFailed:
        assert text in ("", ".", "..")
        return
    assert (url.scheme, url.netloc, url.fragment) == ("http", "h:81", "")
    assert [unquote(segment) for segment in url.path.split("/")] == ["", "a", text, "b"]
    assert parse_qsl(url.query, keep_blank_values=True) == [("x", text), ("fixed", "~"), ("y", f"-{text}-")]


@seeded
@given(texts)
def test_a_value_cannot_leave_an_odata_string(text):
    ((_, expression),) = parse_qsl(urlsplit(fill_request(FILTER, lambda ref: text).url).query)
    literal = re.fullmatch(r"Name eq '((?:[^']|'')*)' and Active", expression)
    assert literal[1].replace("''", "'") == text


@seeded
@given(texts)
def test_a_header_arrives_whole_or_is_refused(text):
    try:
        assert fill_request(HEADER, lambda ref: text).headers == {"X-V": f"<{text}>"}
    except RequestFailed:
        assert not text.isprintable()
    else:
        assert "\n" not in text and "\r" not in text


@seeded
@given(st.lists(keys | st.integers(0, 2), min_size=1, max_size=5), values, values)
def test_a_path_finds_what_was_put_there_and_show_keeps_only_that(steps, value, noise):
    assume(not any(isinstance(step, str) and step.startswith("$") for step in steps))
    document = kept = value
    for step in reversed(steps):
        is_index = isinstance(step, int)
        document = [*[noise] * step, document, noise] if is_index else {"other": noise, step: document}
        kept = [kept] if is_index else {step: kept}
    dotted = parse_path(".".join(map(str, steps)))
    jsonpath = parse_path("$" + "".join(f"[{json.dumps(step, ensure_ascii=False)}]" for step in steps))
    assert dotted.find(document) == jsonpath.find(document) == [(tuple(steps), value)]
    assert prune(document, [dotted]) == kept
