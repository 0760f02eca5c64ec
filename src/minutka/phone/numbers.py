"""Telephone numbers as they are dialled, and the agents that they lead to."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from minutka.errors import UsageError
from minutka.spoken import normalise_phone

_DIALLED = re.compile(r"(\+?[0-9]{1,20})(,[0-9*#,]{0,40})?")
_USER = re.compile(r"(?:sips?|tel):([^@;>\s]{1,64})")


@dataclass(frozen=True)
class Dialled:
    number: str
    keys: str = ""
    """Pressed once the call is answered, as for an extension. A comma waits two seconds."""


def parse_dialled(text: str) -> Dialled:
    """Only a number: an address would let a call, and the account's password, go past the provider."""
    if match := _DIALLED.fullmatch(re.sub(r"[ ()-]", "", text)):
        return Dialled(match[1], match[2] or "")
    raise UsageError(f"{text[:60]!r} is not a number to dial; write it as +12025550143, or +12025550143,105")


def sip_address(target: str, server: str) -> str:
    """A number is reached through the server; an address is kept."""
    target = target.removeprefix("sip:")
    return f"sip:{target}" if "@" in target else f"sip:{re.sub(r'[ ()-]', '', target)}@{server}"


def number_in(address: str | None) -> str | None:
    found = _USER.search(address or "")
    user = unquote(found[1]) if found else ""
    return user if re.fullmatch(r"\+?[\w.*#-]+", user) and user.lower() != "anonymous" else None


def agent_for(called: str | None, routes: Mapping[str, str]) -> str | None:
    same = (agent for number, agent in routes.items() if called and not _forms(number).isdisjoint(_forms(called)))
    return next(same, routes.get("*"))


def _forms(number: str) -> set[str]:
    """Providers differ in writing +7, 7 or 8, and in giving the country code at all."""
    bare = re.sub(r"[ ()+-]", "", number)
    return {bare, *filter(None, (normalise_phone(number, country) for country in ("RU", "US") if bare.isdecimal()))}
