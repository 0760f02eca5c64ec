"""Between a key's value in the file and what its control holds. A control holds only text, so digits survive."""

from collections import defaultdict
from typing import Literal, TypeAlias

import msgspec

from minutka import exact_json
from minutka.agent.source import MAX_DEPTH
from minutka.agent.template import whole_ref
from minutka.exact_json import Json, as_text

Kind: TypeAlias = Literal[
    "line", "text", "select", "number", "flag", "value", "body", "pairs", "lines", "choices",
    "phrase", "failure", "confirm", "spoken",
]  # fmt: skip
_VARIANTS: dict[Kind, tuple[str, ...]] = {
    "phrase": ("text", "prompt"),
    "failure": ("text", "pairs"),
    "confirm": ("usual", "true", "text", "false"),
    "spoken": ("pairs", "prompt"),
}


def read_value(text: str) -> Json:
    """JSON if the text is JSON, and otherwise the text: 12 is a number, and 007 is not."""
    try:
        value = exact_json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return text
    return text if value is None or exact_json.deeper_than(MAX_DEPTH - 5, value) else value


def to_form(kind: Kind, value: Json) -> Json:
    if kind in _VARIANTS:
        return _variant_to_form(_VARIANTS[kind], value)
    if kind == "pairs":
        entries = value.items() if isinstance(value, dict) else ()
        return [[key, _text(item)] for key, items in entries for item in _listed(items) or [""]]
    if kind in ("lines", "choices"):
        return "\n".join(map(_text, _listed(value)))
    if kind == "value" and isinstance(value, str) and (not value or read_value(value) != value):
        return exact_json.dumps(value)
    if kind == "body" and isinstance(value, dict | list):
        return msgspec.json.format(exact_json.dumps(value), indent=2)
    return _text(value)


def from_form(kind: Kind, form: Json) -> Json:
    """None stands for no key. What is wrong is written as typed, so that the checks can say why."""
    if kind in _VARIANTS:
        return _variant_from_form(form["variant"], form["value"])
    if kind == "pairs":
        grouped = defaultdict(list)
        for key, text in (row for row in form if any(row)):
            grouped[key.strip()].append(text)
        return {key: texts if texts[1:] else texts[0] for key, texts in grouped.items()} or None
    if not form.strip():
        return None
    if kind in ("lines", "choices"):
        lines = [line.strip() for line in form.split("\n") if line.strip()]
        return lines[0] if kind == "choices" and len(lines) == 1 and whole_ref(lines[0]) else lines
    if kind == "number":
        return read_value(form.replace(",", "."))
    return read_value(form) if kind in ("flag", "value") else form.strip() if kind == "line" else form


def _variant_to_form(variants: tuple[str, ...], value: Json) -> Json:
    if value is None:
        return {"variant": variants[0], "value": [] if variants[0] == "pairs" else ""}
    if isinstance(value, bool) and "true" in variants:
        return {"variant": as_text(value), "value": ""}
    if isinstance(value, dict) and "prompt" in variants and list(value) == ["prompt"]:
        return {"variant": "prompt", "value": _text(value["prompt"])}
    if "text" not in variants or (isinstance(value, dict) and "pairs" in variants):
        return {"variant": "pairs", "value": to_form("pairs", value)}
    return {"variant": "text", "value": _text(value)}


def _variant_from_form(variant: str, form: Json) -> Json:
    if variant in ("usual", "true", "false"):
        return {"true": True, "false": False}.get(variant)
    value = from_form("pairs" if variant == "pairs" else "text", form)
    return {"prompt": value} if variant == "prompt" and value else value


def _listed(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _text(value: Json) -> str:
    return "" if value is None else as_text(value)
