"""Schemas as described, typed variables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from minutka.agent.template import PLACEHOLDER
from minutka.exact_json import Json, as_text
from minutka.importing.drafting import Draft
from minutka.importing.messages import Note
from minutka.importing.naming import snake
from minutka.importing.openapi.document import Document, items_of, keys_of, text_of

MOST_REQUIRED = 200
MOST_OPTIONAL = 30
_DEEPEST_OPTIONAL, _DEEPEST = 2, 8
_MOST_CHOICES, _MOST_PARTS, _MOST_FIELDS = 40, 40, 500
_LONGEST_DESCRIPTION = 160
_TYPES = {"integer": "integer", "number": "number", "boolean": "boolean", "array": "list", "string": "text"}
_FORMATS = {"date": "date", "email": "email", "phone": "phone"}
_PHONE = re.compile(r"(^|_)(phone|phone_number|телефон)$")


def prose(text: Json) -> str:
    """The opening of a description, with no markup and nothing that an agent would take for a placeholder."""
    opening = re.split(r"\n\s*\n|</p>", text_of(text)[:1000].strip())[0]
    plain = " ".join(re.sub(r"<[^<>]*>|\]\([^()]*\)|[`*\[\]]", "", opening).split()).replace("{", "").replace("}", "")
    plain = "".join(filter(str.isprintable, plain))
    if len(plain) <= _LONGEST_DESCRIPTION:
        return plain
    sentences, stop, _ = plain[:_LONGEST_DESCRIPTION].rpartition(". ")
    return f"{sentences}." if stop else plain[:_LONGEST_DESCRIPTION].rpartition(" ")[0] + "…"


@dataclass(frozen=True)
class Field:
    name: str
    schema: Json
    required: bool
    description: str = ""
    depth: int = 0
    within: tuple[str, ...] = ()
    """The references on the way here, so that a circular one is followed only once."""


class Shaper:
    def __init__(self, document: Document, draft: Draft, about: str) -> None:
        self._document, self._draft, self._about = document, draft, about
        self._required = self._optional = self._visited = 0

    def flat(self, schema: Json) -> dict[str, Json]:
        """One schema for `allOf`, and the first alternative of `oneOf` or `anyOf`."""
        flat: dict[str, Json] = {"properties": {}, "required": []}
        parts = [schema]
        for part in parts:
            part = self._document.follow(part)
            others = (self._document.follow(each) for each in items_of(part.get("oneOf") or part.get("anyOf"))[:3])
            first = next((other for other in others if other.get("type") != "null"), None)
            parts += [*items_of(part.get("allOf")), *([first] if first else [])][: _MOST_PARTS - len(parts)]
            flat = part | flat
            for name, inner in list(keys_of(part.get("properties")).items())[:_MOST_FIELDS]:
                flat["properties"].setdefault(name, inner)
            flat["required"] += items_of(part.get("required"))[:_MOST_FIELDS]
        kinds = [kind for kind in items_of(flat.get("type")) or [flat.get("type")] if kind != "null"]
        implied = "object" if flat["properties"] else "array" if "items" in flat else ""
        return flat | {"type": text_of(kinds[0] if kinds else None) or implied}

    def shape(self, field: Field) -> Json:
        """A structure with a placeholder for each value; None if the field is left out. Raises Note."""
        self._visited += 1
        if self._visited > MOST_REQUIRED * 5 or self._required > MOST_REQUIRED:
            if field.required:
                raise Note("too_complex", limit=MOST_REQUIRED)
            return self._leave_out()
        if not field.required and (self._optional >= MOST_OPTIONAL or field.depth > _DEEPEST_OPTIONAL):
            return self._leave_out()
        try:
            return self._shape(field)
        except Note:
            if field.required:
                raise
            return self._leave_out()

    def _leave_out(self) -> Json:
        self._draft.note("left_out")

    def _shape(self, field: Field) -> Json:
        schema, ref = self.flat(field.schema), text_of(keys_of(field.schema).get("$ref"))
        if field.depth and (schema.get("readOnly") or (schema.get("deprecated") and not field.required)):
            return None
        if schema["type"] == "file" or schema.get("format") == "binary":
            raise Note("upload", name=field.name)
        circular = (ref and ref in field.within) or field.depth > _DEEPEST
        inner = replace(field, within=(*field.within, ref))
        if schema["properties"] and not circular:
            return self._object(inner, schema)
        items = self.flat(schema.get("items")) if schema["type"] == "array" else {}
        # A model fills a `list` variable with strings, so a body's other arrays get one item of the right type.
        is_typed = field.depth and items.get("type") in ("integer", "number", "boolean")
        if (items.get("properties") or items.get("format") == "binary" or is_typed) and not circular:
            item = self.shape(replace(inner, schema=schema["items"], depth=field.depth + 1))
            return None if item is None else [item]
        if not field.required and (circular or "object" in (schema["type"], items.get("type"))):
            return self._leave_out()
        return self._variable(field, schema, items)

    def _object(self, field: Field, schema: dict[str, Json]) -> Json:
        shaped = {}
        required = {text_of(name) for name in schema["required"]} if field.required else set()
        for name in sorted(schema["properties"], key=lambda name: name not in required):
            full = f"{field.name}_{name}" if field.depth else name
            inner = Field(full, schema["properties"][name], name in required, "", field.depth + 1, field.within)
            if (value := self.shape(inner)) is not None:
                shaped[self._draft.literal(name)] = value
        return shaped if shaped or field.required else None

    def _variable(self, field: Field, schema: dict[str, Json], items: dict[str, Json]) -> Json:
        allowed = _scalars([schema["const"]] if "const" in schema else schema.get("enum"))
        if len(allowed) == 1 and field.required:
            return self._draft.literal(allowed[0]) if isinstance(allowed[0], str) else allowed[0]
        keys: dict[str, Json] = {"description": "", "type": _type(field.name, schema)}
        if keys["type"] == "text" and 0 < len(allowed) <= _MOST_CHOICES and not PLACEHOLDER.search(as_text(allowed)):
            keys |= {"type": "choice", "choices": list(dict.fromkeys(map(as_text, allowed)))}
        described = field.description or prose(schema.get("description") or schema.get("title"))
        listed = [] if "choices" in keys else allowed or _scalars(items.get("enum"))
        described += "." if described[-1:].isalnum() else ""
        words = [described or f"{snake(field.name).replace('_', ' ')} ({self._about})", *self._hints(schema, listed)]
        keys["description"] = " ".join(words)
        if field.required:
            self._required += 1
        else:
            self._optional += 1
            keys["default"] = ""
            self._draft.put(omit_empty=True)
        return self._draft.variable(field.name, {key: value for key, value in keys.items() if value is not None})

    def _hints(self, schema: dict[str, Json], allowed: list[Json]) -> Iterator[str]:
        if allowed:
            yield prose(self._draft.say("one_of", values=", ".join(map(as_text, allowed[:_MOST_CHOICES]))))
        if schema.get("format") == "date-time":
            yield self._draft.say("moment")
        if schema["type"] == "object":
            yield self._draft.say("as_json")


def _scalars(values: Json) -> list[Json]:
    return [value for value in items_of(values)[:1000] if isinstance(value, str | int | float) and value != ""]


def _type(name: str, schema: dict[str, Json]) -> str | None:
    if schema["type"] != "string" and not (schema["type"] == "" and "enum" in schema):
        return _TYPES.get(schema["type"])
    pattern = text_of(schema.get("pattern"))
    if re.fullmatch(r"\^(\\d|\[0-9\])([+*]|\{[\d,]+\})\$", pattern):
        return "digits"
    if not pattern and _PHONE.search(snake(name)):
        return "phone"
    return _FORMATS.get(text_of(schema.get("format")), "text")
