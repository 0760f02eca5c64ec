"""Names for what is imported, made from whatever an API calls it."""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from itertools import count
from urllib.parse import unquote, urlsplit

from minutka.agent.names import is_name, lookalike, repaired

_HUMP = re.compile(r"(?<=[a-zа-я0-9])(?=[A-ZА-Я])")
_CREDENTIAL = re.compile(
    r"(^|_)(token|secret|password|passwd|pwd|psw|apikey|authorization|signature|cookie|jwt|sessid|sessionid|session_id"
    r"|appid|api_id|salt|credentials?|csrf|xsrf|csrftoken|authtoken|accesstoken|authkey|пароль|токен)($|_(?!type|url|name|id$))"
    r"|^(x_)?(auth|key|pass|sig|hapikey)$|(^|_)(api|access|app|auth|client|private|user|subscription|license|rapidapi)_key"
)
_NOT_A_CREDENTIAL = re.compile(r"page|next|cursor|continuation|sync|idempoten|pagination|max_|has_")
_BUILT_IN = ("call", "now", "result", "secret")
_UNTELLING_LABELS = ("api", "www", "app", "rest", "com", "co", "org", "net")


@lru_cache(maxsize=4096)
def snake(text: str) -> str:
    return re.sub("_+", "_", repaired(_HUMP.sub("_", text[:200])).replace("-", "_")).strip("_").lower()[:64]


@lru_cache(maxsize=4096)
def variable_name(text: str) -> str:
    name = snake(text)
    if not name or lookalike(name):
        return "value"
    return f"{name}_value" if name in _BUILT_IN else name if is_name(name) else f"_{name}"


def request_name(text: str) -> str:
    name = snake(text).upper()
    return name if is_name(name) and not lookalike(name) else "REQUEST"


def secret_name(*parts: str) -> str:
    """It has to be part of an environment variable's name."""
    words = re.findall("[A-Z0-9]+", "_".join(map(snake, parts)).upper())
    return "_".join(dict.fromkeys(word for word in words if word != "X")) or "KEY"


def service_name(url: str) -> str:
    """`shop` for api.shop.example."""
    labels = (urlsplit(url).hostname or "").split(".")
    telling = [label for label in labels[:-1] if label not in _UNTELLING_LABELS and not label.isdigit()]
    name = variable_name(telling[-1]) if telling else "api"
    return name if name.isascii() else "api"


def telling_segments(path: str) -> list[str]:
    """The words of a path, less versions and whatever stands for a value."""
    segments = (unquote(segment).partition("(")[0].removesuffix(".json") for segment in path.split("/"))
    return [part for part in segments if part and not re.fullmatch(r"api|rest|v?[\d._]+|.*\{.*", part, re.IGNORECASE)]


def id_name(path_before: str, name: str = "id") -> str:
    """`order_id` after /orders/: a bare `id` would be shared by things that have nothing in common."""
    owner = telling_segments(path_before)[-1:]
    return "_".join([*(re.sub("(?<!s|u)s$", "", re.sub("ies$", "y", word)) for word in owner), name])


def is_credential(name: str) -> bool:
    return bool(_CREDENTIAL.search(snake(name))) and not _NOT_A_CREDENTIAL.search(snake(name))


def is_credential_header(name: str) -> bool:
    return is_credential(name) or (name.lower().endswith(("-key", "-auth")) and "idempoten" not in name.lower())


def numbered(name: str) -> Iterator[str]:
    return (name if number == 1 else f"{name}_{number}" for number in count(1))


def unused(name: str, taken: Container[str]) -> str:
    return next(other for other in numbered(name) if other not in taken)


class Names:
    """Gives out each name once. It counts on from the last number, since thousands can ask for the same name."""

    def __init__(self) -> None:
        self._taken: set[str] = set()
        self._offers: dict[str, Iterator[str]] = {}

    def claim(self, wanted: str) -> str:
        name = next(name for name in self._offers.setdefault(wanted, numbered(wanted)) if name not in self._taken)
        self._taken.add(name)
        return name
