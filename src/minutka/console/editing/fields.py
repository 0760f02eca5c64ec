"""The editor's fields, one for each key of the agent file. Their words are in static/editor/labels.js."""

from dataclasses import dataclass, replace
from typing import Literal, get_args, get_origin

from minutka.agent.definition import Auth, Definition, JudgedResult, Request, Section, Variable
from minutka.console.editing.forms import Kind

AGENT = "agent"
TEMPLATE = "template"
"""The field of a result that is one text, and so has no keys."""
MODELS: dict[str, type[Section]] = {
    AGENT: Definition,
    "variables": Variable,
    "requests": Request,
    "results": JudgedResult,
    "auth": Auth,
}


@dataclass(frozen=True)
class Field:
    key: str
    kind: Kind
    folded: bool = False
    types: tuple[str, ...] = ()
    """The field is offered only for entries of these types."""
    options: tuple[str, ...] = ()


def _folded(**kinds: Kind) -> list[Field]:
    return [Field(key, kind, folded=True) for key, kind in kinds.items()]


def _plain(*types: str, **kinds: Kind) -> list[Field]:
    return [Field(key, kind, types=types) for key, kind in kinds.items()]


_LAYOUT = {
    AGENT: [
        *_plain(greeting="text", instruction="text"),
        *_folded(language="select", mode="select", timezone="line", country="line", transfer_to="line"),
    ],
    "variables": [
        *_plain(description="text", default="value"),
        *_folded(type="select"),
        Field("length", "number", True, ("digits",)),
        Field("divide_by", "number", True, ("number",)),
        Field("choices", "choices", True, ("choice",)),
        Field("label", "line", True, ("choice", "list")),
        Field("format", "line", True, ("date", "time")),
        *_folded(ask="text", spoken="spoken", example="value"),
    ],
    "requests": [
        *_plain(prompt="text", phrase="phrase", method="select", timeout="number", url="line", params="pairs"),
        *_plain(headers="pairs", body="body", save="pairs", show="lines"),
        *_folded(auth="select", run="select", read_only="flag", confirm="confirm", answer="text"),
        *_folded(delayed_phrase="phrase", failed_phrase="failure", on_failure="select", on_timeout="select"),
        *_folded(form="pairs", text_body="text", omit_empty="flag", escape="pairs"),
    ],
    "results": [Field(TEMPLATE, "text"), *_plain(prompt="text", type="select", choices="lines")],
    "auth": [
        *_plain(type="select"),
        *_plain("basic", user="line", password="line"),
        *_plain("bearer", token="line"),
        *_plain("header", "query", name="line", value="line"),
        *_plain("oauth2", token_url="line", client_id="line", client_secret="line", refresh_token="line"),
        *_plain("oauth2", scope="line", token_params="pairs", send_as="select"),
        *_folded(ca_bundle="text"),
    ],
}


def _literals(annotation: object) -> tuple[str, ...]:
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return tuple(option for inner in get_args(annotation) for option in _literals(inner))


def _with_options(section: str, field: Field) -> Field:
    if field.kind == "select":
        return replace(field, options=_literals(MODELS[section].model_fields[field.key].annotation))
    return replace(field, options=("true", "false")) if field.kind == "flag" else field


FIELDS = {section: {field.key: _with_options(section, field) for field in own} for section, own in _LAYOUT.items()}
SECTIONS = tuple(section for section in FIELDS if section != AGENT)
