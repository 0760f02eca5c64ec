"""A command's headers and credentials."""

import re

from minutka.importing.curl.options import Command
from minutka.importing.curl.samples import RANDOM, Samples
from minutka.importing.drafting import Draft
from minutka.importing.naming import (
    is_credential_header,
)

_ORDINARY_HEADER = re.compile(r"^(accept|content|if|sec)\b|(id|version|agent|referer|origin|host|target|action)$")
_SCHEME = re.compile(r"(?:^|(?<=,))( *[A-Za-z-]{3,20} +)([^\s,]+)(?=,|$)")


def authenticate(command: Command, user: str | None, samples: Samples, draft: Draft) -> None:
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


def put_headers(command: Command, samples: Samples, draft: Draft) -> None:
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
    looks_random = RANDOM.fullmatch(re.sub("[-_.=+/]", "", value[:200])) and not _ORDINARY_HEADER.search(header)
    return bool(is_credential_header(header) or looks_random)
