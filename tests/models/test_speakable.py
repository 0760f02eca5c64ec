import json

import pytest

from minutka.models import Prompt
from minutka.models.speakable import SpeakableText

TOOLS = [{"type": "function", "function": {"name": "find"}}]
CALL = '{"name": "find", "arguments": {"q": "a}\\"b"}}'
FOUND = [("find", {"q": 'a}"b'})]


def heard(text, size, **options):
    speech = SpeakableText(Prompt([], tools=TOOLS, **options))
    said = "".join(speech.feed(text[at : at + size]) for at in range(0, len(text), size)) + speech.finish()
    return said.strip(), [(call.name, json.loads(call.arguments)) for call in speech.calls]


@pytest.mark.parametrize("size", [1, 2, 3, 7, 1000])
@pytest.mark.parametrize(
    ("text", "said", "calls"),
    [
        ("<think>They want {x}.</think>\n\nHello.", "Hello.", []),
        (f"<think>Maybe {CALL}</think>No.", "No.", []),
        ("Hello.<think>never closed", "Hello.", []),
        (f"One moment.<tool_call>\n{CALL}\n</tool_call>", "One moment.", FOUND),
        (f"<tool_call>[{CALL}]", "", FOUND),
        (f"<tools>{CALL}</tools>", "", FOUND),
        (f"Checking. {CALL}", "Checking.", FOUND),
        (f"[{CALL}, {CALL}]", "", FOUND * 2),
        (f"```json\n{CALL}\n```", "", FOUND),
        (f"[TOOL_CALLS][{CALL}]", "", FOUND),
        ('[TOOL_CALLS]find[ARGS]{"q": 1}', "", [("find", {"q": 1})]),
        ('<|python_tag|>{"name": "find", "parameters": {"q": 1}}', "", [("find", {"q": 1})]),
        ('<function=find>{"q": 1}</function>Done', "Done", [("find", {"q": 1})]),
        ("<tool_call><function=find><parameter=q>\nx\n</parameter></function></tool_call>", "", [("find", {"q": "x"})]),
        (
            "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hi.<|return|>",
            "Hi.",
            [],
        ),
        (
            '<|channel|>commentary to=functions.find <|constrain|>json<|message|>{"q": 1}<|call|>',
            "",
            [("find", {"q": 1})],
        ),
        ('<tool_call>{"name": "erase", "arguments": {}}</tool_call>', "", []),
        ('Wait. {"name": "find", "arguments": {"q": ', "Wait.", []),
        ("Wait. <tool_ca", "Wait.", []),
        ("a < b <think>Hm.</think>" * 9 + CALL + " " * 50, "a < b " * 8 + "a < b", FOUND),
        ("It is {status}: 2 < 3 [really], `x` {", "It is {status}: 2 < 3 [really], `x` {", []),
    ],
)
def test_markup_is_never_spoken_however_it_is_split(text, said, calls, size):
    assert heard(text, size) == (said, calls)


def test_plain_text_is_not_held_back():
    speech = SpeakableText(Prompt([]))
    assert [speech.feed(piece) for piece in ("Ваш", " заказ {sta", "tus} <", "5")] == [
        "Ваш",
        " заказ {sta",
        "tus} ",
        "<5",
    ]


def test_a_written_call_is_dropped_when_only_speech_is_allowed():
    assert heard(f"Done. {CALL}", 4, speak_only=True) == ("Done.", [])


@pytest.mark.parametrize("size", [1, 1000])
def test_json_that_was_asked_for_comes_whole(size):
    assert heard('<think>{"a": 0}</think> {"a": "<think>"}', size, schema={}) == ('{"a": "<think>"}', [])
