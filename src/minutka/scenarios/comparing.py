"""What was expected against what happened, as sentences that an author can act on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from minutka.agent.definition import Language
from minutka.agent.words import words
from minutka.exact_json import Json, as_text, dumps
from minutka.scenarios.definition import Expected, Sending
from minutka.scenarios.messages import worded
from minutka.scenarios.stand_in import Sent

_LONGEST = 300


@dataclass(frozen=True)
class Seen:
    speech: str
    sent: list[Sent]
    variables: Mapping[str, Json]
    results: Mapping[str, Json]
    ended: str | None


class Comparer:
    def __init__(self, language: Language) -> None:
        self._say = partial(worded, language)

    def differences(self, expected: Expected, seen: Seen) -> Iterator[str]:
        for text in (text for text in expected.said if not _holds(seen.speech, text)):
            yield self._say("said", text=text, speech=_cut(seen.speech))
        for text in (text for text in expected.not_said if _holds(seen.speech, text)):
            yield self._say("not_said", text=text, speech=_cut(seen.speech))
        for name, sending in expected.sent.items():
            yield from self._sending(name, sending, [sent for sent in seen.sent if sent.name == name])
        for name in (name for name in expected.not_sent if any(sent.name == name for sent in seen.sent)):
            yield self._say("not_sent", name=name)
        for key in ("variables", "results"):
            for name, value in getattr(expected, key).items():
                yield from self._value(f"{key}.{name}", value, getattr(seen, key).get(name), typed=False)
        if expected.ended:
            yield from self._value("ended", expected.ended, seen.ended)

    def _sending(self, name: str, sending: Sending, sent: list[Sent]) -> Iterator[str]:
        """A request that was sent several times is judged by the last one."""
        if not sent:
            yield self._say("never_sent", name=name)
            return
        if len(sent) != sending.times:
            yield self._say("times", name=name, expected=sending.times, actual=len(sent))
        last = sent[-1]
        wanted = {"method": sending.method and sending.method.upper(), "path": sending.path, "body": sending.body}
        for key in (key for key, value in wanted.items() if value is not None):
            yield from self._value(f"{name} {key}", wanted[key], getattr(last, key))
        for key, values in sending.params.items():
            yield from self._value(f"{name} params.{key}", lone(values), lone(last.params.get(key)))
        for key, value in sending.headers.items():
            yield from self._value(f"{name} headers.{key}", value, last.headers.get(key.lower()))

    def _value(self, name: str, expected: Json, actual: Json, typed: bool = True) -> Iterator[str]:
        """An object may have more fields than were expected. An API tells 7 from "7", but a record does not."""
        if isinstance(expected, dict) and isinstance(actual, dict):
            for key, inner in expected.items():
                yield from self._value(f"{name}.{key}", inner, actual.get(key), typed)
        elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
            for index, inner in enumerate(expected):
                yield from self._value(f"{name}.{index}", inner, actual[index], typed)
        elif not _same(expected, actual, typed):
            yield self._say("value", name=name, expected=self._shown(expected), actual=self._shown(actual))

    def _shown(self, value: Json) -> str:
        return self._say("absent") if value is None else _cut(dumps(value))


def lone(values: list[str] | None) -> Json:
    return values[0] if values and len(values) == 1 else values


def _same(expected: Json, actual: Json, typed: bool) -> bool:
    equal = expected == actual and isinstance(expected, bool) == isinstance(actual, bool)
    return equal or (not typed and None not in (expected, actual) and as_text(expected) == as_text(actual))


def _holds(speech: str, text: str) -> bool:
    """Whole words, whatever their letter case and the punctuation between them."""
    return f" {' '.join(words(text))} " in f" {' '.join(words(speech))} " if words(text) else text in speech


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"
