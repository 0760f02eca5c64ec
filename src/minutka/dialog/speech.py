"""Values as the caller hears them, and placeholders filled in speech."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, time
from typing import TYPE_CHECKING

from minutka import spoken, understanding
from minutka.agent.definition import Variable
from minutka.agent.paths import field_of
from minutka.agent.template import Ref, fill, refs
from minutka.dialog import values
from minutka.dialog.phrases import Phrase
from minutka.exact_json import Json, as_text

if TYPE_CHECKING:
    from minutka.dialog.call import Call

# A stop after a short lower-case word is likely an abbreviation, as in «г. Тверь».
SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[а-я]\.)(?<!\b(?:ул|пр|кв|Mr|Ms|Dr|St|No)\.)(?=\s+[^\sa-zа-я])|(?=\n)")
_BUILT_IN_TYPES = {
    "now.date": Variable(type="date"),
    "now.time": Variable(type="time"),
    "call.from": Variable(type="phone"),
    "call.to": Variable(type="phone"),
}
_UNTYPED = Variable()


class Speech:
    def __init__(self, call: "Call") -> None:
        self._call = call

    def has_value(self, ref: Ref) -> bool:
        state = self._call.state
        is_stand_in = ref.name in state.unanswered and ref.name not in state.values
        return not is_stand_in and self._call.variables.value_of(ref) is not None

    def is_complete(self, text: str) -> bool:
        return all(map(self.has_value, refs(text)))

    async def filled(self, text: str, only: Collection[Ref] | None = None) -> str:
        """A sentence that lacks a value is replaced whole. Placeholders outside `only` are left as written."""
        if "{" not in text:
            return text
        sentences: list[str] = []
        excuse = self._call.phrase(Phrase.DO_NOT_KNOW)
        for sentence in SENTENCE_END.split(text):
            used = [ref for ref in refs(sentence) if only is None or ref in only]
            if all(map(self.has_value, used)):
                sentences.append(await self._with_values(sentence, used))
            elif not (sentences and sentences[-1].endswith(excuse)):
                sentences.append(f" {excuse}" if sentence[0].isspace() else excuse)
        return "".join(sentences)

    async def greeting(self, text: str) -> str:
        """A greeting answers nothing, so it may use the default of a lookup that failed."""
        sentences = []
        for index, sentence in enumerate(SENTENCE_END.split(text)):
            if all(self._call.variables.value_of(ref) is not None for ref in refs(sentence)):
                sentences.append(await self._with_values(sentence, refs(sentence)))
            elif index == 0:
                sentences.append(self._call.phrase(Phrase.HELLO))
        return "".join(sentences)

    async def _with_values(self, sentence: str, used: list[Ref]) -> str:
        words = {ref: await self._spoken(ref) for ref in used}
        return fill(sentence, lambda ref: words.get(ref, str(ref)))

    async def _spoken(self, ref: Ref) -> str:
        call, value = self._call, self._call.variables.value_of(ref)
        if ref.fields and not call.agent.is_built_in(ref):
            return self._moment(value, ref.name in call.agent.picks) or self._by_type(_UNTYPED, value)
        variable = call.agent.variables.get(ref.path) or _BUILT_IN_TYPES.get(ref.path, _UNTYPED)
        text = self.written(variable, value)
        if (prompt := variable.spoken.get("prompt")) and as_text(value) not in variable.spoken:
            job = understanding.reshape_for_speech(call.model, call.agent.language, prompt=prompt, value=text)
            return await call.consult("reshape a value", job) or text
        return text

    def written(self, variable: Variable, value: Json) -> str:
        if isinstance(value, list):
            return ", ".join(self.written(variable, item) for item in value)
        if isinstance(variable.choices, str):
            label = self.label(variable, value)
            return variable.spoken.get(label) or self._moment(label, is_an_option=True) or label
        words = variable.spoken.get(as_text(value)) if value != "prompt" else None
        return words or (variable.type in (None, "list") and self._moment(value)) or self._by_type(variable, value)

    def label(self, variable: Variable, item: Json) -> str:
        """An item of a saved list, by the field that the caller knows it by."""
        label = field_of(item, variable.label.split(".")) if variable.label else None
        return self._by_type(_UNTYPED, item if label is None else label)

    def _by_type(self, variable: Variable, value: Json) -> str:
        if isinstance(value, bool):
            return self._call.phrase(Phrase.YES if value else Phrase.NO)
        if isinstance(value, dict | list):
            parts = value.values() if isinstance(value, dict) else value
            return ", ".join(self._by_type(_UNTYPED, part) for part in parts if part is not None)
        text = as_text(value)
        with suppress(ValueError):  # a default such as "unknown" need not fit the type
            if variable.type == "date":
                return spoken.write_date(date.fromisoformat(text), self._call.variables.locale)
            if variable.type == "time":
                return spoken.write_time(time.fromisoformat(text), self._call.variables.locale)
        if variable.type == "phone" and text.isdecimal():
            return spoken.write_phone(text, self._call.variables.locale)
        return text

    def _moment(self, value: Json, is_an_option: bool = False) -> str | None:
        """A value may have no declared type, but nobody wants to hear 2027-01-05T10:00:00."""
        locale = self._call.variables.locale
        if not (isinstance(value, str) and (moment := values.local_moment(value, locale))):
            return None
        # Among hourly options, midnight is a time like any other.
        if (day := values.bare_day(value)) and (values.is_only_a_day(value) or not is_an_option):
            return spoken.write_date(day, locale)
        at = "в" if locale.language == "ru" else "at"
        return f"{spoken.write_date(moment.date(), locale)} {at} {spoken.write_time(moment.time(), locale)}"
