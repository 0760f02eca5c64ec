"""An OpenAPI document as plain data, and its references, which lead only to its own parts."""

import re
from contextlib import suppress
from urllib.parse import unquote

import msgspec
import yaml

from minutka import exact_json
from minutka.agent.definition import Language
from minutka.agent.source import plain_value, syntax_flaw
from minutka.exact_json import Json
from minutka.importing.messages import Note

_DEEPEST = 200
_LONGEST_CHAIN = 30


class Document:
    def __init__(self, text: str, language: Language) -> None:
        root = _parse(text, language)
        if not isinstance(root, dict) or not re.match(r"[23]", text_of(root.get("openapi") or root.get("swagger"))):
            raise Note("unknown_source")
        self.root: dict[str, Json] = root
        self.is_swagger = "openapi" not in root

    def follow(self, node: Json) -> dict[str, Json]:
        """The object that a node is or refers to. Raises Note."""
        for _ in range(_LONGEST_CHAIN):
            ref = keys_of(node).get("$ref")
            if not isinstance(ref, str):
                return keys_of(node)
            node = keys_of(self._at(ref)) | {key: value for key, value in node.items() if key != "$ref"}
        raise Note("dangling", ref=str(ref)[:100])

    def _at(self, ref: str) -> Json:
        if not ref.startswith("#"):
            raise Note("outside", ref=ref[:100])
        node: Json = self.root
        try:
            for step in ref.split("/")[1:]:
                key = unquote(step).replace("~1", "/").replace("~0", "~")
                node = node[int(key) if isinstance(node, list) else key]
        except (LookupError, TypeError, ValueError):
            raise Note("dangling", ref=ref[:100]) from None
        return node


def keys_of(node: Json) -> dict[str, Json]:
    return node if isinstance(node, dict) else {}


def items_of(node: Json) -> list[Json]:
    return node if isinstance(node, list) else []


def text_of(node: Json) -> str:
    return exact_json.as_text(node) if isinstance(node, str | int | float) else ""


def _parse(text: str, language: Language) -> Json:
    with suppress(msgspec.DecodeError, RecursionError):
        return exact_json.decode(text)
    try:
        return _from_yaml(text)
    except yaml.YAMLError as error:
        if not re.search("openapi|swagger", text):
            raise Note("unknown_source") from None
        if not isinstance(error, yaml.MarkedYAMLError):
            raise Note("control_character") from None
        flaw = syntax_flaw(error, text.splitlines())
        if flaw.key == "too_deep":
            raise Note("too_deep", limit=_DEEPEST) from None
        raise Note("unreadable", line=flaw.line or 1, cause=flaw.worded(language)) from None


def _from_yaml(text: str) -> Json:
    """Several times quicker than PyYAML's own loader, and `no` or `200:` stay text. An alias is shared, not copied."""
    anchors: dict[str | None, Json] = {}
    open_nodes: list[tuple[list[Json], str | None]] = [([], None)]
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.ScalarEvent):
            value = anchors[event.anchor] = event.value if event.style else _plain(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append(([], event.anchor))
            if len(open_nodes) > _DEEPEST:
                raise Note("too_deep", limit=_DEEPEST)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            items, anchor = open_nodes.pop()
            value = anchors[anchor] = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor)
        else:
            continue
        open_nodes[-1][0].append(value)
    return next(iter(open_nodes[0][0]), None)


def _plain(text: str) -> Json:
    return plain_value(text.lower() if text in ("TRUE", "FALSE") else text)


def _mapping(items: list[Json]) -> dict[str, Json]:
    mapping = dict(zip(map(text_of, items[::2]), items[1::2], strict=True))
    merged = mapping.pop("<<", None)
    for other in items_of(merged) or [merged] if merged else ():
        mapping = dict(list(keys_of(other).items())[:1000]) | mapping
    return mapping
