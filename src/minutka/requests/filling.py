"""Puts values into a request's template. A value is only ever data."""

import html
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from secrets import token_hex
from typing import TypeAlias
from urllib.parse import quote, unquote, urlencode

from minutka import exact_json
from minutka.agent.request_template import RequestTemplate
from minutka.agent.template import Ref, fill, refs, split, whole_ref
from minutka.exact_json import Json, as_text
from minutka.requests.outcome import RequestFailed

Lookup: TypeAlias = Callable[[Ref], Json]
"""Gives a placeholder's value, or None if it has none."""

FORM = "application/x-www-form-urlencoded"
_WRITTEN_URL = "%/:?&=[]@!$'()*+,;|"
_ODATA_LITERAL = re.compile(
    r"true|false|-?[0-9]+(\.[0-9]+)?|[0-9]{4}-[0-9]{2}-[0-9]{2}(T[0-9:.]+(Z|[+-][0-9]{2}:[0-9]{2})?)?"
)
_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f\x85\u2028\u2029]")


@dataclass(frozen=True, repr=False)  # it holds secrets
class FilledRequest:
    method: str
    url: str
    headers: dict[str, str]
    body: bytes | None
    content: Json = None
    """What the body was encoded from: a JSON value, a form's fields or text."""


def fill_request(template: RequestTemplate, lookup: Lookup) -> FilledRequest:
    """Raises RequestFailed. Only an on_end request may go without some of its values."""
    values = {ref: lookup(ref) for ref in template.sent_refs}
    needed = template.sent_refs if template.spec.run != "on_end" else refs(template.address.path)
    for ref in (ref for ref, value in values.items() if ref.secret and value is None):
        raise missing_secret(ref)
    if missing := [ref.path for ref in needed if values[ref] is None]:
        raise RequestFailed("not_sent", f"no value for {', '.join(missing)}")
    return _Filler(template, values).request()


def missing_secret(ref: Ref) -> RequestFailed:
    return RequestFailed("not_sent", f"the secret {ref.secret} is not set; set MINUTKA_SECRET_{ref.secret}")


def with_header(request: FilledRequest, name: str, value: str) -> FilledRequest:
    others = {key: text for key, text in request.headers.items() if key.lower() != name.lower()}
    return replace(request, headers=_on_one_line(others | {name: value}))


def _on_one_line(headers: dict[str, str]) -> dict[str, str]:
    for name in (name for name, value in headers.items() if _CONTROL.search(value)):
        raise RequestFailed("not_sent", f"the header {name} would hold a line break or a control character")
    return headers


def fingerprint(template: RequestTemplate, lookup: Lookup) -> str:
    """Equal for two requests that mean the same: a clock that has moved on does not make a new booking."""
    values = [lookup(ref) for ref in template.sent_refs if not ref.secret and not ref.path.startswith("now.")]
    return sha256(exact_json.encode([template.name, [as_text(value) for value in values]])).hexdigest()[:32]


class _Filler:
    def __init__(self, template: RequestTemplate, values: dict[Ref, Json]) -> None:
        self._template, self._values = template, values

    def request(self) -> FilledRequest:
        template = self._template
        query = "&".join([*self._written_query(), *self._parameters()])
        path = "/".join(map(self._segment, template.address.path.split("/")))
        url = template.address.origin + path + (f"?{query}" if query else "")
        headers = self._headers()
        header = next((name for name in headers if name.lower() == "content-type"), "Content-Type")
        content, body, kind = self._content(headers.get(header, ""))
        return FilledRequest(template.spec.method, url, headers | ({header: kind} if kind else {}), body, content)

    def _content(self, kind: str) -> tuple[Json, bytes | None, str]:
        """The body, its bytes and their content type, given the type that the author wrote."""
        spec, structure = self._template.spec, self._template.body
        if spec.form and kind.lower().startswith("multipart/form-data"):
            return dict(self._fields()), *_multipart(self._pairs())
        if spec.form:
            return dict(self._fields()), urlencode(self._pairs()).encode(), kind or FORM
        if spec.text_body and self._has_values(spec.text_body):
            kind = kind or ("application/xml" if spec.text_body.lstrip().startswith("<") else "text/plain")
            text = fill(spec.text_body, lambda ref: _in_text(self._escaped(ref, self._text(ref)), kind))
            return text, text.encode(), kind
        if structure is not None and self._has_values(structure):
            value = self._body(structure)
            return value, exact_json.encode(value), kind or "application/json"
        return None, None, kind

    def _fields(self) -> Iterator[tuple[str, Json]]:
        for key, texts in self._template.spec.form.items():
            filled = [self._body(text) for text in texts if self._has_values(key, text)]
            if values := [as_text(item) for value in filled for item in _as_list(value)]:
                yield fill(key, self._text), values if len(values) > 1 else values[0]

    def _pairs(self) -> list[tuple[str, str]]:
        return [(key, item) for key, value in self._fields() for item in _as_list(value)]

    def _has_values(self, *texts: Json) -> bool:
        absent = (None, "") if self._template.spec.omit_empty else (None,)
        return all(self._values[ref] not in absent for text in texts if isinstance(text, str) for ref in refs(text))

    def _stays(self, node: Json) -> bool:
        """With `omit_empty`, a list or an object goes when all that it held has gone."""
        if self._template.spec.omit_empty and node and isinstance(node, dict | list):
            return any(map(self._stays, node.values() if isinstance(node, dict) else node))
        return self._has_values(node)

    def _text(self, ref: Ref) -> str:
        return as_text(self._values[ref])

    def _escaped(self, ref: Ref, text: str) -> str:
        escapes = self._template.spec.escape
        signs = sorted(filter(None, escapes), key=len, reverse=True)
        if ref.secret or not signs:
            return text
        return re.sub("|".join(map(re.escape, signs)), lambda sign: escapes[sign[0]], text)

    def _segment(self, segment: str) -> str:
        is_odata_key = "(" in unquote(segment)
        filled = "".join(
            quote(part, _WRITTEN_URL)
            if isinstance(part, str)
            else quote(_doubled(self._text(part), quoted and is_odata_key), ":" if part.secret else "")
            for part, quoted in _with_quoting(segment, unquote)
        )
        if refs(segment) and unquote(filled) in ("", ".", ".."):
            raise RequestFailed("not_sent", f"{segment} makes a segment of the path empty, '.' or '..'")
        return filled

    def _written_query(self) -> Iterator[str]:
        for pair in self._template.address.query.split("&") if self._template.address.query else ():
            if self._has_values(pair):
                is_filter = _is_odata_filter(unquote(pair.partition("=")[0]))
                yield "".join(
                    quote(part, _WRITTEN_URL) if isinstance(part, str) else self._in_query(part, is_filter, quoted)
                    for part, quoted in _with_quoting(pair, unquote)
                )

    def _parameters(self) -> Iterator[str]:
        for key, texts in self._template.spec.params.items():
            for text in (text for text in texts if self._has_values(key, text)):
                name, is_filter, ref = quote(fill(key, self._text), "$"), _is_odata_filter(key), whole_ref(text)
                if ref and isinstance(items := self._values[ref], list) and not is_filter:
                    yield from (f"{name}={quote(self._escaped(ref, as_text(item)), '')}" for item in items)
                else:
                    yield f"{name}=" + "".join(
                        quote(part, "") if isinstance(part, str) else self._in_query(part, is_filter, quoted)
                        for part, quoted in _with_quoting(text, str)
                    )

    def _in_query(self, ref: Ref, is_filter: bool, quoted: bool) -> str:
        text = self._text(ref)
        if is_filter and not quoted and not _ODATA_LITERAL.fullmatch(text):
            cause = f"{ref} is unquoted in $filter, so it must be a number, a date or a boolean; write '{ref}'"
            raise RequestFailed("not_sent", cause)
        return quote(_doubled(text, quoted) if is_filter else self._escaped(ref, text), "")

    def _headers(self) -> dict[str, str]:
        written = self._template.spec.headers
        headers = {name: fill(text.strip(), self._text) for name, text in written.items() if self._has_values(text)}
        # A length pasted from an example would cut the body short.
        return _on_one_line({name: value for name, value in headers.items() if name.lower() != "content-length"})

    def _body(self, node: Json) -> Json:
        if isinstance(node, str):
            ref = whole_ref(node)
            return self._values[ref] if ref else fill(node, lambda ref: self._escaped(ref, self._text(ref)))
        if isinstance(node, list):
            return [self._body(item) for item in node if self._stays(item)]
        if not isinstance(node, dict):
            return node
        kept = [key for key in node if self._has_values(key) and self._stays(node[key])]
        pairs = [(fill(key, self._text), self._body(node[key])) for key in kept]
        if len(filled := dict(pairs)) < len(pairs):
            raise RequestFailed("not_sent", "a value makes two keys of the body the same")
        return filled


def _as_list(value: Json) -> list[Json]:
    return value if isinstance(value, list) else [value]


def _in_text(value: str, kind: str) -> str:
    """A value inside a body of text, escaped as that kind of text needs."""
    kind = kind.lower()
    if "xml" in kind or "html" in kind:
        return html.escape(value)
    return quote(value, "") if FORM in kind else exact_json.dumps(value)[1:-1] if "json" in kind else value


def _multipart(pairs: list[tuple[str, str]]) -> tuple[bytes, str]:
    boundary, in_name = token_hex(16), str.maketrans({'"': "%22", "\r": "%0D", "\n": "%0A"})
    parts = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="{name.translate(in_name)}"\r\n\r\n{value}\r\n'
        for name, value in pairs
    )
    return f"{''.join(parts)}--{boundary}--\r\n".encode(), f"multipart/form-data; boundary={boundary}"


def _is_odata_filter(key: str) -> bool:
    return key.lower() == "$filter"


def _doubled(text: str, quoted: bool) -> str:
    return text.replace("'", "''") if quoted else text


def _with_quoting(text: str, decoded: Callable[[str], str]) -> Iterator[tuple[str | Ref, bool]]:
    """Each part of a template, and whether it stands inside single quotes."""
    quoted = False
    for part in split(text):
        yield part, quoted
        if isinstance(part, str) and decoded(part).count("'") % 2:
            quoted = not quoted
