"""One OpenAPI operation as a request."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

from minutka.exact_json import Json, as_text
from minutka.importing.drafting import Draft
from minutka.importing.messages import Note
from minutka.importing.naming import id_name, is_credential, telling_segments
from minutka.importing.openapi.document import Document, items_of, keys_of, text_of
from minutka.importing.openapi.schemas import MOST_REQUIRED, Field, Shaper, prose
from minutka.importing.openapi.security import authenticate

_FORM, _MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
_KINDS = (r"application/json", r"[^;]*json|\*/\*", _FORM, _MULTIPART, "text/(?!xml)")
_NOT_PARAMETERS = ("accept", "content-type", "content-length")


class OperationReader:
    def __init__(self, document: Document, path: str, operation: dict[str, Json], draft: Draft) -> None:
        self._document, self._path, self._operation, self._draft = document, path, operation, draft
        self._shaper = Shaper(document, draft, prose(" ".join(telling_segments(path)[-2:])) or draft.operation.name)

    def read(self, method: str, server: str, shared: Json) -> None:
        """Raises Note."""
        draft, operation = self._draft, self._operation
        listed = [*items_of(shared), *items_of(operation.get("parameters"))][: MOST_REQUIRED * 2]
        followed = map(self._document.follow, listed)
        parameters = {(text_of(each.get("in")), text_of(each.get("name"))): each for each in followed}
        draft.operation.summary = prose(operation.get("summary") or operation.get("description"))
        draft.put(prompt=draft.operation.summary, method=method, url=server + self._filled_path(parameters))
        authenticate(self._document, operation, server, draft)
        covered = {text_of(auth.get("name", "Authorization")).lower() for auth in draft.operation.auth.values()}
        rest = [(*key, each) for key, each in parameters.items() if key[1].lower() not in covered]
        for place, name, parameter in (each for each in rest if each[2].get("required") is True):
            self._parameter(place, name, parameter)
        self._body(self._request_body(list(parameters.values())))
        for place, name, parameter in (each for each in rest if each[2].get("required") is not True):
            self._parameter(place, name, parameter)
        self._accept()

    def _field(self, name: str, parameter: dict[str, Json]) -> Field:
        media = keys_of(next(iter(keys_of(parameter.get("content")).values()), None))
        schema = parameter.get("schema") or media.get("schema") or {"type": "string"} | parameter
        return Field(name, schema, parameter.get("required") is True, prose(parameter.get("description")))

    def _as_one_text(self, field: Field) -> Field:
        """For a place where a list is written with commas."""
        if self._shaper.flat(field.schema)["type"] not in ("array", "object"):
            return field
        about = f"{field.description or prose(field.name)} {self._draft.say('commas')}"
        return replace(field, schema={"type": "string"}, description=about)

    def _filled_path(self, parameters: dict[tuple[str, str], dict[str, Json]]) -> str:
        def placeholder(blank: re.Match[str]) -> str:
            name = blank[1].strip("+*")
            if is_credential(name):
                return self._draft.secret(name, self._draft.say("in_path"))
            field = self._field(name, parameters.get(("path", name), {}))
            name = id_name(self._path[: blank.start()]) if name.lower() == "id" else name
            value = as_text(self._shaper.shape(self._as_one_text(replace(field, name=name, required=True))))
            return value if value.startswith("{") else quote(value, "")

        return re.sub(r"\{([^{}]+)\}", placeholder, "/" + self._path.partition("#")[0].removeprefix("/"))

    def _parameter(self, place: str, name: str, parameter: dict[str, Json]) -> None:
        draft, field = self._draft, self._field(name, parameter)
        if place not in ("query", "header", "cookie") or (place == "header" and name.lower() in _NOT_PARAMETERS):
            return
        if not field.required and (parameter.get("deprecated") or place == "cookie"):
            return
        if is_credential(name) and self._shaper.flat(field.schema)["type"] in ("string", ""):
            if not field.required and (draft.operation.auth or place == "query"):
                return
            value = draft.secret(name, draft.say("in_field", name=name))
        else:
            value = self._shaper.shape(
                field if place == "query" and self._explodes(parameter) else self._as_one_text(field)
            )
        if value is None:
            return
        target = draft.operation.request.setdefault("params" if place == "query" else "headers", {})
        if place == "cookie":
            target["Cookie"] = "; ".join(filter(None, [target.get("Cookie"), f"{draft.literal(name)}={value}"]))
        else:
            spread = isinstance(value, dict) and parameter.get("style") != "deepObject"
            target |= _flattened("" if spread else draft.literal(name), value)

    def _explodes(self, parameter: dict[str, Json]) -> bool:
        if self._document.is_swagger:
            return parameter.get("collectionFormat") == "multi"
        return parameter.get("explode", parameter.get("style", "form") in ("form", "deepObject")) is True

    def _request_body(self, parameters: list[dict[str, Json]]) -> dict[str, Json]:
        """Swagger 2's body and form parameters are put into the form of OpenAPI 3."""
        if not self._document.is_swagger:
            return self._document.follow(self._operation.get("requestBody"))
        kinds = [
            text_of(kind) for kind in items_of(self._operation.get("consumes", self._document.root.get("consumes")))
        ]
        for body in (each for each in parameters if each.get("in") == "body"):
            return {"content": dict.fromkeys(kinds or ["application/json"], body), "required": body.get("required")}
        fields = {text_of(each.get("name")): each for each in parameters if each.get("in") == "formData"}
        schema = {"properties": fields, "required": [name for name in fields if fields[name].get("required")]}
        kind = _MULTIPART if _MULTIPART in kinds and _FORM not in kinds else _FORM
        return {"content": {kind: {"schema": schema}}} if fields else {}

    def _body(self, body: dict[str, Json]) -> None:
        draft, content = self._draft, keys_of(body.get("content"))
        kind = next((kind for pattern in _KINDS for kind in content if re.match(pattern, kind)), None)
        if kind is None:
            if content:
                raise Note("media", kind=next(iter(content))[:60])
            return
        schema = keys_of(content[kind]).get("schema")
        flat = self._shaper.flat(schema)
        if kind.startswith("text/") and "json" not in kind:
            draft.put(
                text_body=self._shaper.shape(Field("text", {"type": "string"}, True, prose(body.get("description"))))
            )
        elif kind.startswith((_FORM, _MULTIPART)):
            files = [name for name, inner in flat["properties"].items() if _is_file(self._shaper.flat(inner))]
            form = self._shaper.shape(Field("body", schema, True)) if flat["properties"] else {}
            if files and not form:
                raise Note("upload", name=files[0][:60])
            draft.put(form=dict(_flattened("", form)))
        elif flat["properties"] or flat["type"] not in ("object", "") or body.get("required"):
            shape = self._shaper.shape(Field("body", schema, True, prose(body.get("description"))))
            draft.operation.request["body"] = f'"{shape}"' if isinstance(shape, str) else shape
        is_usual = kind.startswith(("application/json", _FORM)) or "*" in kind
        if not is_usual and {"body", "form", "text_body"} & draft.operation.request.keys():
            draft.operation.request.setdefault("headers", {})["Content-Type"] = draft.literal(kind)

    def _accept(self) -> None:
        """An API that can also answer in XML is asked for JSON."""
        responses = keys_of(self._operation.get("responses"))
        success = keys_of(next((responses[status] for status in responses if status.startswith("2")), None))
        stated = self._operation.get("produces", self._document.root.get("produces"))
        kinds = list(map(text_of, items_of(stated))) or list(keys_of(success.get("content")))
        if len(kinds) > 1 and (kind := next((kind for kind in kinds if "json" in kind), None)):
            self._draft.operation.request.setdefault("headers", {})["Accept"] = self._draft.literal(kind)


def _is_file(schema: dict[str, Json]) -> bool:
    return bool(
        schema["type"] == "file" or "binary" in (schema.get("format"), keys_of(schema.get("items")).get("format"))
    )


def _flattened(name: str, value: Json) -> Iterator[tuple[str, Json]]:
    """Nested values under keys such as `filter[phone]`."""
    if not isinstance(value, dict | list):
        yield name, value
        return
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from _flattened(f"{name}[{key}]" if name else str(key), inner)
