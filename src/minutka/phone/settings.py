"""What the operator sets about telephone lines, read from the environment."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Literal, Self, TypeAlias

from minutka.environment import one_of, positive, setting
from minutka.errors import SettingsError

Networks: TypeAlias = tuple[IPv4Network | IPv6Network, ...]
Address: TypeAlias = tuple[str, int]
_LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


@dataclass(frozen=True)
class SipSettings:
    server: str
    user: str
    password: str = field(default="", repr=False)
    auth_user: str | None = None
    proxy: str | None = None
    transport: Literal["udp", "tcp"] = "udp"
    register: bool = True
    allow: Networks = ()
    """Who may ring in. When empty, only the server that the account is registered with."""
    listen: Address = ("0.0.0.0", 0)
    rtp_ports: str = "20000-20999"
    ring_seconds: float = 40


@dataclass(frozen=True)
class AudioSocketSettings:
    listen: Address
    allow: Networks = _LOOPBACK


@dataclass(frozen=True)
class PhoneSettings:
    sip: SipSettings | None = None
    audiosocket: AudioSocketSettings | None = None
    routes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_environment(cls) -> Self:
        socket_at = _address("MINUTKA_AUDIOSOCKET_LISTEN", "127.0.0.1")
        allow = _networks("MINUTKA_AUDIOSOCKET_ALLOW") or _LOOPBACK
        return cls(_sip(), socket_at and AudioSocketSettings(socket_at, allow), _routes())


def is_within(host: str, networks: Networks) -> bool:
    address = ip_address(host)
    return any((getattr(address, "ipv4_mapped", None) or address) in network for network in networks)


def _sip() -> SipSettings | None:
    server, user = setting("MINUTKA_SIP_SERVER"), setting("MINUTKA_SIP_USER")
    if not (server or user):
        return None
    if not (server and user):
        raise SettingsError("SIP needs both MINUTKA_SIP_SERVER and MINUTKA_SIP_USER")
    rtp_ports = setting("MINUTKA_SIP_RTP_PORTS") or SipSettings.rtp_ports
    ends = re.fullmatch(r"([0-9]{4,5})-([0-9]{4,5})", rtp_ports)
    if not (ends and 1024 <= int(ends[1]) < int(ends[2]) < 65536):
        raise SettingsError(f"MINUTKA_SIP_RTP_PORTS must be a range such as {SipSettings.rtp_ports}, not {rtp_ports}")
    return SipSettings(
        server.removeprefix("sip:"),
        user,
        setting("MINUTKA_SIP_PASSWORD") or "",
        setting("MINUTKA_SIP_AUTH_USER"),
        setting("MINUTKA_SIP_PROXY"),
        one_of("MINUTKA_SIP_TRANSPORT", "udp", "tcp"),
        one_of("MINUTKA_SIP_REGISTER", "true", "false") == "true",
        _networks("MINUTKA_SIP_ALLOW"),
        _address("MINUTKA_SIP_LISTEN", "0.0.0.0") or SipSettings.listen,
        rtp_ports,
        positive("MINUTKA_SIP_RING_SECONDS", SipSettings.ring_seconds),
    )


def _address(name: str, default_host: str) -> Address | None:
    if not (text := setting(name)):
        return None
    host, _, port = text.rpartition(":")
    try:
        if 0 <= int(port) < 65536:
            return str(ip_address(host.strip("[]") or default_host)), int(port)
    except ValueError:
        pass
    raise SettingsError(f"{name} must be a port, or an IP address and a port as in 127.0.0.1:9092, not {text}")


def _networks(name: str) -> Networks:
    try:
        return tuple(ip_network(part, strict=False) for part in (setting(name) or "").replace(",", " ").split())
    except ValueError as error:
        raise SettingsError(f"{name} must list IP addresses or networks: {error}") from None


def _routes() -> dict[str, str]:
    pairs = [pair.partition("=") for pair in (setting("MINUTKA_ROUTES") or "").split(",") if pair.strip()]
    if not all(number.strip() and agent.strip() for number, _, agent in pairs):
        raise SettingsError("MINUTKA_ROUTES must be written as +12025550143=orders,*=support")
    return {number.strip(): agent.strip() for number, _, agent in pairs}
