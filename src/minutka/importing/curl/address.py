"""A command's path and query, with variables and secrets in place of their samples."""

import re
from functools import partial
from urllib.parse import unquote_plus

from minutka.agent.template import refs
from minutka.importing.curl.samples import BLANK, RANDOM, Samples, blank_name
from minutka.importing.drafting import Draft
from minutka.importing.naming import id_name, is_credential

_ID = re.compile(r"[0-9]+|[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|\d{4}-\d\d-\d\d|[A-Za-z]{1,5}[_-]\w*\d\w*")
_LONGEST_ID = 36
_BOT_TOKEN = re.compile(r"[0-9]{5,}:[\w-]{20,}")


def filled_path(path: str, samples: Samples, draft: Draft) -> str:
    segments, hint = path.split("/"), draft.say("in_path")
    for at, segment in enumerate(segments):
        before, is_last = "/".join(segments[:at]), not any(segments[at + 1 :])
        if token := _BOT_TOKEN.search(segment):
            segment = segment.replace(token[0], draft.secret("token", hint, token[0]))
        elif _is_key(segment, may_be_id=is_last and not re.search("hook|services", path, re.IGNORECASE)):
            segment = draft.secret("key", hint, segment)
        elif _ID.fullmatch(segment) or RANDOM.fullmatch(segment):
            # A number straight after /api or /rest is a version or an account.
            if at > 1 and segments[at - 1].lower() not in ("api", "rest"):
                segment = samples.variable(id_name(before), segment)
        elif re.fullmatch(r":[A-Za-z]\w*", segment):
            segment = samples.blank(id_name(before) if segment == ":id" else segment[1:])
        else:
            segment = BLANK.sub(partial(_path_blank, samples, before), segment)
        segments[at] = segment
    return "/".join(segments)


def _is_key(segment: str, may_be_id: bool) -> bool:
    """The last part of a path is usually an id, but no id is longer than a UUID."""
    is_slug = "-" in segment and segment.islower()
    is_long = len(segment) > _LONGEST_ID and RANDOM.fullmatch(re.sub("[-_]", "", segment)) and not is_slug
    return bool(is_long or (RANDOM.fullmatch(segment) and not may_be_id))


def _path_blank(samples: Samples, before: str, blank: re.Match[str]) -> str:
    return samples.blank(id_name(before) if blank_name(blank) == "id" else blank_name(blank))


def filled_pair(pair: str, samples: Samples) -> str:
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
