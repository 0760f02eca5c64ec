"""Edits to an agent's text: what they change, and all that they leave alone."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minutka import exact_json, examples, parse_agent
from minutka.agent.paths import parse_path
from minutka.agent.rewriting import read_data, rewrite
from minutka.console.editing.edits import Add, Conflict, Remove, Rename, Set, apply
from minutka.console.editing.fields import AGENT, FIELDS, MODELS, SECTIONS, TEMPLATE
from minutka.console.editing.forms import from_form, to_form
from minutka.console.editing.suites import after_renaming, without
from minutka.console.editing.tokens import Pasted, without_token
from minutka.console.editing.view import view_of
from minutka.console.objections import Objection
from minutka.console.responses import path_to

FILE = """\
# top
name: shop  # its name
instruction: |  # the plan
  Мы отправляем заказ за день. 😀
  1. Получить заказ.
  2. Вызвать R и сказать: «Ваш заказ {заказ}».

# between
variables:
  заказ: {description: "Номер, # not a comment", default: 007}  # flow
  price:
    default: 10.50
requests:
  R:
    url: https://shop.example/{заказ}
    body:
      # inside
      id: 7615917337495251231
    show:
      - a  # first
      - b
# end
"""
COMMENTS = ["# top", "# its name", "# the plan", "# between", "# flow", "# inside", "# first", "# end"]


@pytest.mark.parametrize("section", MODELS)
def test_every_key_of_the_agent_file_has_a_field(section):
    """The sections have tabs of their own, and the agent's name has the dialog that renames it."""
    elsewhere = {"name", *SECTIONS} if section == AGENT else set()
    assert set(FIELDS[section]) - {TEMPLATE} == set(MODELS[section].model_fields) - elsewhere


@pytest.mark.parametrize("name", examples.NAMES)
def test_typing_every_field_of_an_example_into_an_empty_agent_gives_the_same_agent(name):
    text = f"name: {name}\n"
    for section, entries in view_of(examples.source(name))["entries"].items():
        declared = read_data(examples.source(name)).get(section, {""})
        for entry in (entry for entry in entries if entry["name"] in declared):
            if section != AGENT:
                text = apply(text, Add(section, entry["name"], judged="prompt" in entry["fields"]))
            for key, form in entry["fields"].items():
                text = apply(text, Set(section, entry["name"], key, form))
    assert meaning(text) == meaning(examples.source(name))


def meaning(text):
    agent = parse_agent(text)
    keys = agent.definition.model_dump(exclude={"requests": {"__all__": {"body"}}})
    return keys, [request.body for request in agent.requests.values()]


@pytest.mark.parametrize(
    ("edit", "old", "new"),
    [
        (Set("requests", "R", "url", "https://b.example"), "https://shop.example/{заказ}", "https://b.example"),
        (Set("requests", "R", "timeout", "2,5"), "      - b\n", "      - b\n    timeout: 2.5\n"),
        (Set("requests", "R", "show", "a\nb\nc"), "      - b\n", '      - b\n      - "c"\n'),
        (Set("requests", "R", "show", "a"), "      - b\n", ""),
        (Set("variables", "price", "default", '""'), "10.50", "''"),
        (Set("variables", "заказ", "description", "Код"), '"Номер, # not a comment"', '"Код"'),
        (Remove("variables", "price"), "  price:\n    default: 10.50\n", ""),
        (Rename("variables", "price", "cost"), "price", "cost"),
    ],
)
def test_an_edit_changes_only_its_own_place(edit, old, new):
    assert apply(FILE, edit) == FILE.replace(old, new)


TEXTS = st.text(st.sampled_from([*" \n\t#:-{}[]'\"|>&*,0яa\\", "\u2028", "\x85", "\x7f", "\r"]), max_size=12)
PLACES = [(AGENT, "", "instruction"), (AGENT, "", "greeting"), ("variables", "заказ", "ask")]
PLACES += [("variables", "заказ", "description"), ("requests", "R", "body"), ("requests", "R", "prompt")]


@settings(deadline=None, max_examples=150)
@given(st.lists(st.tuples(st.sampled_from(PLACES), TEXTS), max_size=4))
def test_any_text_reads_back_as_typed_and_the_comments_and_exact_values_stay(typing):
    text = FILE
    for (section, entry, key), typed in typing:
        text = apply(text, Set(section, entry, key, typed))
        data = read_data(text)
        assert (data[section][entry] if entry else data).get(key) == (typed if typed.strip() else None)
    assert [comment for comment in COMMENTS if comment not in text] == []
    assert "10.50" in text and read_data(text)["variables"]["заказ"]["default"] == "007"


@pytest.mark.parametrize(
    "text",
    [
        "a: &shared {x: 1}  # note\nb: *shared\n",
        "a: &shared\n  x: 1  # note\nb:\n  <<: *shared\n",
        '\ufeff{"a": {"x": 1},\r\n "b": {"x": 1}}  # note',
        "---\n  a:\n    x: 1\n        # note\n  b: {x: 1}\n...\n",
    ],
)
def test_anchors_json_and_odd_layouts_change_only_where_they_are_edited(text):
    wanted = {"a": {"x": "two\nlines\n"}, "b": {"x": 1}}
    assert read_data(written := rewrite(text, wanted)) == wanted and "# note" in written


@pytest.mark.parametrize("value", ["007", 7, "7", "", True, "true", 7615917337495251231, [1], "{call.from}"])
def test_a_default_keeps_its_type_through_its_field(value):
    assert exact_json.encode(from_form("value", to_form("value", value))) == exact_json.encode(value)


def test_an_edit_over_another_editors_is_a_conflict_and_a_repeat_is_not():
    mine = Set(AGENT, "", "greeting", "Mine", was="")
    assert apply(apply(FILE, Set(AGENT, "", "greeting", "Theirs", was="")), mine) == Conflict("Theirs")
    assert apply(apply(FILE, mine), mine) == apply(FILE, mine)
    assert apply(FILE, Set("requests", "GONE", "prompt", "x", was="")) == Conflict(None)
    assert apply("a: [", mine) == Conflict(None)


def test_renaming_leaves_speech_and_plain_prose_alone():
    data = read_data(apply(FILE, Rename("variables", "заказ", "номер")))
    lines = ["Мы отправляем заказ за день. 😀", "1. Получить номер.", "2. Вызвать R и сказать: «Ваш заказ {номер}»."]
    assert data["instruction"].splitlines() == lines and data["requests"]["R"]["url"].endswith("/{номер}")


def test_renaming_follows_fields_saves_results_and_credentials():
    text = examples.source("clinic")
    for edit in (Rename("variables", "время", "слот"), Rename("variables", "окна", "slots")):
        text = apply(text, edit)
    agent = parse_agent(text)
    assert agent.requests["ЗАПИСЬ"].body["slot"] == "{слот.id}" and agent.picks["слот"].name == "slots"
    text = "auth: {a: {}}\nrequests: {R: {auth: a, body: '{result.x} {result.xy}'}}\nresults: {x: t}\n"
    text = apply(apply(text, Rename("auth", "a", "b")), Rename("results", "x", "z"))
    assert read_data(text)["requests"]["R"] == {"auth": "b", "body": "{result.z} {result.xy}"}


@pytest.mark.parametrize("name", ["two words", "price", "R", "зaказ", ""])
def test_a_bad_or_taken_name_is_refused(name):
    with pytest.raises(Objection):
        apply(FILE, Rename("variables", "заказ", name))


def test_scenarios_follow_a_renaming_and_can_be_removed():
    text = "scenarios:\n  - name: R  # one\n    api: {R: {body: {R: 1}}}\n  - name: two\n    expect: {not_sent: [R]}\n"
    one, two = read_data(after_renaming(text, Rename("requests", "R", "Q")))["scenarios"]
    assert one == {"name": "R", "api": {"Q": {"body": {"R": 1}}}} and two["expect"] == {"not_sent": ["Q"]}
    assert without(text, "two", 1) == text.partition("  - name: two")[0]


@pytest.mark.parametrize("key", ["plain", "имя", "0", "a.b", "*", "$", 'it\'s "x"', "", " ", "a[0]", "odata@x"])
def test_a_clicked_fields_path_finds_that_field_alone(key):
    document = {"list": [{key: "first", "other": 1}, {key: "second"}]}
    location = ("list", 1, key)
    assert parse_path(path_to(location)).find(document) == [(location, "second")]
    assert [value for _, value in parse_path(path_to(location, True)).find(document)] == ["first", "second"]


@pytest.mark.parametrize("text", ["", "a: [", "requests: 1\nvariables: {a: 2}", "requests: {R: [1], Q: {save: x}}"])
def test_a_broken_draft_still_has_a_view_with_its_mistakes(text):
    assert view_of(text)["mistakes"]


def test_only_credentials_are_offered_a_place_among_the_secrets():
    rows = dict.fromkeys(["author", "page_token", "Idempotency-Key", "X-Shop-Key", "api_key", "пароль"], "long-value")
    view = view_of(exact_json.dumps({"requests": {"R": {"params": rows}}}))
    assert [token["row"] for token in view["tokens"]] == ["X-Shop-Key", "api_key", "пароль"]


def test_a_json_file_stays_json():
    text = '{"name": "a", "variables": {"x": {"type": "date", "ask": "When?"}, "y": {}}}'
    for edit in (Set("variables", "y", "ask", "Who?"), Set("variables", "x", "ask", ""), Add("requests", "R")):
        text = apply(text, edit)
    variables = {"x": {"type": "date"}, "y": {"ask": "Who?"}}
    assert exact_json.decode(text) == {"name": "a", "variables": variables, "requests": {"R": {}}}


def test_a_key_in_the_address_moves_to_the_secrets():
    text = FILE.replace("shop.example/", "shop.example/?city=Helsinki&api_key=k%2By-123&q=")
    (place,) = view_of(text)["tokens"]
    moved, token = without_token(text, Pasted(**place), "KEY")
    assert token == "k+y-123" and read_data(moved)["requests"]["R"]["url"].endswith("api_key={secret.KEY}&q={заказ}")
