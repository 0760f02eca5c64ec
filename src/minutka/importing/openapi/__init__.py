"""An OpenAPI 3 or Swagger 2 document as requests."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from minutka.agent.definition import Language
from minutka.agent.words import words
from minutka.exact_json import Json
from minutka.importing.drafting import Draft, gathered
from minutka.importing.found import Found
from minutka.importing.messages import Note
from minutka.importing.naming import request_name, service_name, telling_segments
from minutka.importing.openapi.document import Document, items_of, keys_of, text_of
from minutka.importing.openapi.operations import OperationReader

UNKNOWN_SERVER = "https://your-api.invalid"
_MOST_OPERATIONS = 20_000
_METHODS = ("get", "post", "put", "patch", "delete")
_OTHER_METHODS = ("head", "options", "trace", "query")


def read_openapi(text: str, base_url: str | None, language: Language) -> Found:
    document = Document(text, language)
    title = "-".join(words(text_of(keys_of(document.root.get("info")).get("title"))[:60])) or "api"
    found = gathered(title, language, _jobs(document, base_url, language))
    if any(operation.url.startswith(UNKNOWN_SERVER) for operation in found.operations):
        found.notes.append(Note("no_server", address=UNKNOWN_SERVER).worded(language))
    return found


def _jobs(document: Document, base_url: str | None, language: Language) -> Iterator[tuple[Draft, Callable[[], None]]]:
    paths = {path: item for path, item in keys_of(document.root.get("paths")).items() if not path.startswith("x-")}
    if len(paths) > _MOST_OPERATIONS:
        raise Note("many_paths", limit=_MOST_OPERATIONS)
    for path, item in paths.items():
        try:
            item = document.follow(item)
        except Note as note:
            yield Draft(language, request_name(path)), partial(_refuse, note)
            continue
        for method in (method for method in item if method in _METHODS + _OTHER_METHODS):
            parts = [method, *telling_segments(path)[-3:], *re.findall(r"\{(\w+)\}/?$", path)]
            name = text_of(keys_of(item[method]).get("operationId")) or "_".join(parts)
            draft = Draft(language, request_name(name))
            yield draft, partial(_fill, document, path[:2000], item, method, base_url, draft)


def _refuse(note: Note) -> None:
    raise note


def _fill(document: Document, path: str, item: dict[str, Json], method: str, base: str | None, draft: Draft) -> None:
    if method not in _METHODS:
        raise Note("method", method=method.upper())
    if not isinstance(item[method], dict):
        raise Note("malformed")
    operation = document.follow(item[method])
    try:
        server = _server(document, operation.get("servers") or item.get("servers"), base)
        draft.service = service_name(server)
        OperationReader(document, path, operation, draft).read(method.upper(), server, item.get("parameters"))
    except ValueError:  # an address that can't be parsed
        raise Note("malformed") from None


def _server(document: Document, own: Json, base_url: str | None) -> str:
    """The author's address replaces the document's, and takes its path if it has none of its own."""
    root = document.root
    if document.is_swagger:
        schemes = items_of(root.get("schemes"))
        scheme = "http" if "http" in schemes and "https" not in schemes else "https"
        host, prefix = text_of(root.get("host")), text_of(root.get("basePath")).lstrip("/")
        url = (f"{scheme}://{host}" if host else "") + f"/{prefix}"
    else:
        server = keys_of(next(iter(items_of(own or root.get("servers"))), None))
        defaults = {
            name: text_of(keys_of(keys).get("default")) for name, keys in keys_of(server.get("variables")).items()
        }
        url = re.sub(r"\{([^{}]*)\}", lambda name: defaults.get(name[1], ""), text_of(server.get("url"))[:2000])
    parts = re.match(r"(?:(https?:)?(//[^/]+))?(.*)", url.strip().replace("{", "%7B"))
    assert parts
    origin = base_url or (f"{parts[1] or 'https:'}{parts[2]}" if parts[2] else UNKNOWN_SERVER)
    prefix = "" if origin.count("/") > 2 else parts[3].removeprefix(".").strip("/")
    return f"{origin}/{prefix}".rstrip("/")
