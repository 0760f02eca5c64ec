"""The edits that the editor sends. Each says what it replaces, so two editors' work merges field by field."""

from dataclasses import dataclass
from typing import TypeAlias

import msgspec

from minutka.agent.names import is_name, lookalike, repaired
from minutka.agent.rewriting import read_data, rewrite
from minutka.console.editing.entries import entries_of, keys_of, names_in, readable
from minutka.console.editing.fields import AGENT, FIELDS, SECTIONS, TEMPLATE, Field
from minutka.console.editing.forms import from_form, to_form
from minutka.console.editing.renaming import renamed
from minutka.console.objections import Objection
from minutka.exact_json import Json, as_text


class _Edit(msgspec.Struct, tag_field="op", tag=str.lower):
    pass


class Set(_Edit):
    section: str
    entry: str
    key: str
    value: Json
    was: Json = None
    """What the editor last saw in this field; None overwrites whatever is there."""


class Text(_Edit):
    """The whole file."""

    value: str
    was: str | None = None


class Scenarios(Text):
    """The whole text of the agent's scenarios."""


class Add(_Edit):
    section: str
    entry: str
    judged: bool = False


class Remove(_Edit):
    section: str
    entry: str


class Rename(_Edit):
    section: str
    entry: str
    to: str


Edit: TypeAlias = Set | Text | Scenarios | Add | Remove | Rename


@dataclass(frozen=True)
class Conflict:
    theirs: Json
    """None if the field's entry is gone, or the file can't be read any more."""


def apply(text: str, edit: Edit) -> str | Conflict:
    if isinstance(edit, Text):
        return edit.value if edit.was is None or text in (edit.was, edit.value) else Conflict(text)
    if isinstance(edit, Set):
        return _set(text, edit)
    data = readable(text)
    if edit.section not in SECTIONS:
        raise _unknown(edit.section)
    entries = entries_of(data, edit.section)
    if isinstance(edit, Add):
        _check_new_name(data, edit.section, edit.entry, taken=set(entries))
        blank: Json = {} if edit.section != "results" else {"prompt": None} if edit.judged else ""
        data[edit.section] = entries | {edit.entry: blank}
    elif isinstance(edit, Remove):
        _put(data, edit.section, {name: entry for name, entry in entries.items() if name != edit.entry} or None)
    elif edit.to != edit.entry:
        _check_new_name(data, edit.section, edit.to, taken=set(names_in(data, edit.section)))
        data = renamed(data, edit.section, edit.entry, edit.to)
    return rewrite(text, data)


def with_name(text: str, name: str) -> str:
    return rewrite(text, readable(text) | {"name": name})


def _set(text: str, edit: Set) -> str | Conflict:
    field = FIELDS.get(edit.section, {}).get(edit.key)
    if field is None:
        raise _unknown(edit.key)
    data = readable(text) if edit.was is None else read_data(text)
    if data is None:
        return Conflict(None)
    if edit.section != AGENT and edit.was is not None and edit.entry not in names_in(data, edit.section):
        return Conflict(None)
    keys = data if edit.section == AGENT else keys_of(edit.section, entries_of(data, edit.section).get(edit.entry, {}))
    old, new = keys.get(edit.key), _typed(field, edit.value)
    theirs = to_form(field.kind, old)
    if theirs == to_form(field.kind, new):
        return text
    if edit.was is not None and theirs not in (edit.was, to_form(field.kind, _typed(field, edit.was))):
        return Conflict(theirs)
    _put(keys, edit.key, _sparing(old, new))
    if edit.section != AGENT:
        entry = keys if edit.section != "results" else (new or "") if edit.key == TEMPLATE else {"prompt": None} | keys
        data[edit.section] = entries_of(data, edit.section) | {edit.entry: entry}
    return rewrite(text, data)


def _typed(field: Field, form: Json) -> Json:
    try:
        return from_form(field.kind, form)
    except (TypeError, KeyError, ValueError, AttributeError):
        raise _unknown(field.key) from None


def _sparing(old: Json, new: Json) -> Json:
    """In a table, the rows that still read the same keep their values, so a number is not put in quotes."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return {key: old[key] if key in old and as_text(old[key]) == value else value for key, value in new.items()}


def _put(mapping: dict[str, Json], key: str, value: Json) -> None:
    if value is None:
        mapping.pop(key, None)
    else:
        mapping[key] = value


def _check_new_name(data: dict[str, Json], section: str, name: str, taken: set[str]) -> None:
    if not is_name(name) or len(name) > 100:
        hint = repaired(name)[:100]
        raise Objection(
            422,
            f"A name has letters, digits, “-” and “_”, with no spaces, and no digit first. Try {hint}.",
            f"В названии допустимы буквы, цифры, «-» и «_», без пробелов и не с цифры. Например: {hint}.",
        )
    if letter := lookalike(name):
        raise Objection(422, f"The letter “{letter}” is of another alphabet.", f"Буква «{letter}» из другого алфавита.")
    rival = {"variables": "requests", "requests": "variables"}.get(section)
    if name in taken or (rival and name in names_in(data, rival)):
        raise Objection(409, f"The name {name} is taken.", f"Название {name} уже занято.")


def _unknown(name: str) -> Objection:
    return Objection(422, f"This edit does not fit {name}. Reload.", f"Правка не подходит к {name}. Обновите страницу.")
