"""A cURL command as a request that sends what curl would."""

import re
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

from minutka.agent.definition import Language
from minutka.importing.curl.address import filled_pair, filled_path
from minutka.importing.curl.body import put_body
from minutka.importing.curl.headers import authenticate, put_headers
from minutka.importing.curl.options import read_command
from minutka.importing.curl.samples import BLANK, Samples
from minutka.importing.curl.shell import commands
from minutka.importing.drafting import Draft, gathered
from minutka.importing.found import Found
from minutka.importing.messages import Note
from minutka.importing.naming import request_name, service_name, telling_segments

_URL = re.compile(r"(?:([a-z]+)://)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
_LONGEST_PATH, _MOST_COMMANDS = 2000, 500


def read_curl(text: str, base_url: str | None, language: Language) -> Found:
    drafts = [(Draft(language), words) for words in commands(text)]
    if len(drafts) > _MOST_COMMANDS:
        raise Note("many_commands", limit=_MOST_COMMANDS)
    found = gathered("api", language, ((draft, partial(_fill, draft, words, base_url)) for draft, words in drafts))
    return Found(drafts[0][0].service if drafts else "api", language, found.operations, found.skipped)


def _fill(draft: Draft, words: list[str], base_url: str | None) -> None:
    command, samples = read_command(words), Samples(draft)
    parts = _URL.match(command.urls[0].strip())
    assert parts
    scheme, user, host, path, query = (part or "" for part in parts.groups())
    if len(path) > _LONGEST_PATH:
        raise Note("long_url", limit=_LONGEST_PATH)
    if not base_url and (BLANK.search(host) or "*" in host):
        raise Note("host_placeholder")
    origin = base_url or f"{scheme.lower() or 'http'}://{host}"
    with suppress(ValueError):
        draft.service = service_name(origin)
    path, query = filled_path(path, samples, draft), "&".join(filter(None, [query, *command.query]))
    draft.operation.name = request_name("_".join([command.method, *(telling_segments(path)[-2:] or [draft.service])]))
    if command.method not in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        raise Note("method", method=command.method[:20])
    query = "&".join(filled_pair(pair, samples) for pair in query.split("&")) if query else ""
    draft.put(method=command.method, url=origin + path + (query and f"?{query}"), timeout=command.timeout)
    authenticate(command, command.user or (user and ":".join(map(unquote, user.split(":", 1)))), samples, draft)
    put_headers(command, samples, draft)
    put_body(command, samples, draft)
    for flag in sorted(command.flags & {"insecure", "cacert"}):
        draft.note("certificates", option=f"--{flag}")
