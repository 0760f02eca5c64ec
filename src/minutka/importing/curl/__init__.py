"""A cURL command as a request that sends what curl would."""

import re
from contextlib import suppress
from functools import partial
from urllib.parse import unquote, unquote_plus

import msgspec

from minutka import exact_json
from minutka.agent.definition import Language
from minutka.agent.template import refs
from minutka.exact_json import Json
from minutka.importing.curl.options import Command, read_command
from minutka.importing.curl.samples import BLANK, Samples, blank_name
from minutka.importing.curl.shell import commands
from minutka.importing.drafting import Draft, gathered
from minutka.importing.found import Found
from minutka.importing.messages import Note
from minutka.importing.naming import id_name, is_credential, request_name, service_name, telling_segments

_URL = re.compile(r"(?:([a-z]+)://)?(?:([^/?#]*)@)?([^/?#]*)([^?#]*)(?:\?([^#]*))?", re.IGNORECASE)
_ID = re.compile(r"[0-9]+|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\d{4}-\d\d-\d\d|[A-Za-z]{1,5}[_-]\w*\d\w*")
_BOT_TOKEN = re.compile(r"[0-9]{5,}:[\w-]{20,}")
_RANDOM = re.compile(r"(?=.*[0-9])(?=.*[A-Za-z])[A-Za-z0-9]{16,}")
_ORDINARY_HEADER = re.compile(r"^(accept|content|if|sec)\b|(id|version|agent|referer|origin|host|target|action)$")
_SCHEME = re.compile(r"(?:^|(?<=,))( *[A-Za-z-]{3,20} +)([^\s,]+)(?=,|$)")
_QUOTED_OR_BLANK = re.compile(rf'"(?:[^"\\]|\\.)*+"?|{BLANK.pattern}', re.DOTALL)
_DEEPEST_BODY, _LONGEST_PATH, _MOST_COMMANDS = 40, 2000, 500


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
    path, query = _path(path, samples, draft), "&".join(filter(None, [query, *command.query]))
    draft.operation.name = request_name("_".join([command.method, *(telling_segments(path)[-2:] or [draft.service])]))
    if command.method not in ("GET", "POST", "PUT", "PATCH", "DELETE"):
        raise Note("method", method=command.method[:20])
    query = "&".join(_pair(pair, samples) for pair in query.split("&")) if query else ""
    draft.put(method=command.method, url=origin + path + (query and f"?{query}"), timeout=command.timeout)
    _authenticate(command, command.user or (user and ":".join(map(unquote, user.split(":", 1)))), samples, draft)
    _headers(command, samples, draft)
    _body(command, samples, draft)
    for flag in sorted(command.flags & {"insecure", "cacert"}):
        draft.note("certificates", option=f"--{flag}")


def _path(path: str, samples: Samples, draft: Draft) -> str:
    segments, hint = path.split("/"), draft.say("in_path")
    for at, segment in enumerate(segments):
        before, is_last = "/".join(segments[:at]), not any(segments[at + 1 :])
        if token := _BOT_TOKEN.search(segment):
            segment = segment.replace(token[0], draft.secret("token", hint, token[0]))
        elif _RANDOM.fullmatch(segment) and (not is_last or re.search("hook|services", path, re.IGNORECASE)):
            segment = draft.secret("key", hint, segment)
        elif _ID.fullmatch(segment) or _RANDOM.fullmatch(segment):
            # A number straight after /api or /rest is a version or an account.
            if at > 1 and segments[at - 1].lower() not in ("api", "rest"):
                segment = samples.variable(id_name(before), segment)
        elif re.fullmatch(r":[A-Za-z]\w*", segment):
            segment = samples.blank(id_name(before) if segment == ":id" else segment[1:])
        else:
            segment = BLANK.sub(partial(_path_blank, samples, before), segment)
        segments[at] = segment
    return "/".join(segments)


def _path_blank(samples: Samples, before: str, blank: re.Match[str]) -> str:
    return samples.blank(id_name(before) if blank_name(blank) == "id" else blank_name(blank))


def _pair(pair: str, samples: Samples) -> str:
    """A value with separators of its own, such as a filter, stays as it is written."""
    key, equals, raw = pair.partition("=")
    name, value = unquote_plus(key), unquote_plus(raw)
    if raw.startswith("+") and raw[1:].isdecimal():
        return samples.text(pair)
    is_plain = "\ufffd" not in value and (is_credential(name) or not re.search("[,;=|]", raw))
    is_mixed = re.search("[{\ue000]", value) and not (BLANK.fullmatch(value) or is_credential(name))
    filled = samples.value(name, value) if equals and is_plain and not is_mixed else ""
    if not refs(filled):
        return samples.text(pair)
    return f"{samples.text(key)}={filled.replace('+', '%2B')}"


def _authenticate(command: Command, user: str | None, samples: Samples, draft: Draft) -> None:
    header, hint = command.header("Authorization"), draft.say("in_header", name="Authorization")
    if header and (bearer := re.fullmatch(r"Bearer (\S+|<[\w -]+>)", header)):
        draft.authenticate(type="bearer", token=samples.secret("token", bearer[1], hint))
    elif header:
        words = list(_SCHEME.finditer(header)) if not _SCHEME.sub("", header).strip(",") else []
        value = ",".join(word[1] + samples.secret("token", word[2], hint) for word in words)
        draft.authenticate(type="header", name="Authorization", value=value or samples.secret("token", header, hint))
    elif user:
        name, _, password = user.partition(":")
        # Some APIs take the key as the user's name. A plain name is no secret: hiding "admin" would spoil responses.
        is_plain = len(password) > 3 and re.fullmatch(r"[^\W\d_]{1,20}|\d{1,12}", name) and name.lower() != "username"
        keys = {"user": name if is_plain else samples.secret("user", name, draft.say("user"))} if name else {}
        if not user.endswith(":"):
            keys["password"] = samples.secret("password", password or "your password", draft.say("password"))
        draft.authenticate(type="basic", **keys)


def _headers(command: Command, samples: Samples, draft: Draft) -> None:
    joined: dict[str, tuple[str, str]] = {}
    for name, value in command.headers:
        first = joined.get(name.lower())
        joint = "; " if name.lower() == "cookie" else ", "
        joined[name.lower()] = (first[0], first[1] + joint + value) if first else (name, value)
    headers = {}
    for key, (name, value) in joined.items():
        if key == "accept-encoding":  # only what can be unpacked is asked for
            headers[name] = re.sub(r",? *\b(br|zstd)\b[^,]*", "", value).strip(", ") or "gzip"
        elif "idempoten" in key:
            draft.note("once_only", name=name)
        elif key not in ("authorization", "content-length", "transfer-encoding"):
            hidden = value and _holds_credential(key, value)
            hint = draft.say("in_header", name=name)
            headers[name] = samples.secret(name, value, hint) if hidden else samples.text(value)
    draft.put(headers=headers)


def _holds_credential(header: str, value: str) -> bool:
    looks_random = _RANDOM.fullmatch(re.sub("[-_.=+/]", "", value[:200])) and not _ORDINARY_HEADER.search(header)
    return bool(is_credential(header) or header.endswith(("-key", "-auth")) or looks_random)


def _body(command: Command, samples: Samples, draft: Draft) -> None:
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
        draft.put(text_body="&".join(_pair(pair, samples) for pair in data.split("&")))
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
