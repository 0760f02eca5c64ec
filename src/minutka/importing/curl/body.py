"""A command's body: JSON, a form or text."""

import re
from contextlib import suppress
from urllib.parse import unquote, unquote_plus

import msgspec

from minutka import exact_json
from minutka.exact_json import Json
from minutka.importing.curl.address import filled_pair
from minutka.importing.curl.options import Command
from minutka.importing.curl.samples import BLANK, Samples
from minutka.importing.drafting import Draft
from minutka.importing.messages import Note
from minutka.importing.naming import is_credential

_QUOTED_OR_BLANK = re.compile(rf'"(?:[^"\\]|\\.)*+"?|{BLANK.pattern}', re.DOTALL)
_DEEPEST_BODY = 40


def put_body(command: Command, samples: Samples, draft: Draft) -> None:
    data, kind = "&".join(command.data), (command.header("Content-Type") or "").lower()
    is_form = kind.startswith("application/x-www-form-urlencoded")
    fields = command.parts or (_form_fields(data) if is_form else _multipart_fields(data, command))
    if (structure := _as_json(data)) is not None:
        draft.operation.request["body"] = samples.value("value", structure)
        if is_form:
            draft.note("json_as_form")
    elif fields:
        form: dict[str, list[Json]] = {}
        for name, value in fields:
            form.setdefault(draft.literal(name), []).append(samples.value(name, value))
        draft.put(form={name: values if len(values) > 1 else values[0] for name, values in form.items()})
    elif is_form:
        draft.put(text_body="&".join(filled_pair(pair, samples) for pair in data.split("&")))
    else:
        draft.put(text_body=_without_credentials(data, samples))


def _as_json(data: str) -> Json:
    """Documentation leaves blanks unquoted where a number goes."""
    text = _QUOTED_OR_BLANK.sub(lambda it: it[0] if it[0].startswith('"') else f'"{it[0]}"', data)
    with suppress(msgspec.DecodeError, RecursionError):
        structure = exact_json.decode(text)
        if isinstance(structure, dict | list) and not exact_json.deeper_than(_DEEPEST_BODY, structure):
            return structure
    return None


def _form_fields(data: str) -> list[tuple[str, str]]:
    pairs = [pair.partition("=") for pair in data.split("&")]
    fields = [(unquote_plus(name), unquote_plus(value)) for name, equals, value in pairs if name and equals]
    return fields if len(fields) == len(pairs) and "\ufffd" not in unquote(data) and data[0] not in "<{" else []


def _multipart_fields(data: str, command: Command) -> list[tuple[str, str]]:
    """Browsers copy a multipart form as the raw body."""
    boundary = re.match(r'multipart/form-data; *boundary="?([^";]+)', command.header("Content-Type") or "")
    fields = []
    for part in data.split(f"--{boundary[1]}")[1:-1] if boundary else ():
        head, _, value = part.removesuffix("\r\n").partition("\r\n\r\n")
        if "filename=" in head or not (name := re.search(r'; name="([^"]*)"', head)):
            raise Note("reads_file")
        fields.append((name[1], value))
    return fields


def _without_credentials(text: str, samples: Samples) -> str:
    """XML, or JSON that is not valid, is sent as written, but a password in it is still a secret."""
    pieces = re.split(r'(<(?:\w+:)?([\w-]{1,40})(?: [^<>]{0,200})?>|"([\w-]{1,40})" *: *")([^<"]+)', text)
    written = [samples.text(pieces[0])]
    for opening, tag, key, value, rest in zip(*[iter(pieces[1:])] * 5, strict=True):
        hidden = value.strip() and is_credential(tag or key)
        value = samples.value(tag or key, value) if hidden else samples.text(value)
        written += [samples.text(opening), value, samples.text(rest)]
    return "".join(written)
