"""Which addresses a request may connect to."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

_NAT64 = ip_network("64:ff9b::/96")
# Clouds that keep their metadata service outside the link-local range.
_METADATA = (ip_address("fd00:ec2::254"), ip_address("100.100.100.200"))


@dataclass(frozen=True)
class AddressGuard:
    allow_private: bool
    allow_hosts: Sequence[str] = ()
    """Names (`*.lan` too), addresses and networks; a name or an IPv4 address can carry a port."""

    def refusal(self, host: str, address: str, port: int) -> str | None:
        """Why `host`, which resolved to `address`, may not be reached; None if it may."""
        try:
            ip = _unwrapped(ip_address(address))
        except ValueError:
            return f"{address} is not an address in the usual form"
        where = str(ip) if host == address else f"{host} ({ip})"
        if ip.is_link_local or ip.is_multicast or ip in _METADATA:
            return f"{where} is a link-local, multicast or metadata address, which is always refused"
        if ip.is_global or self.allow_private or any(_lists(entry, host, ip, port) for entry in self.allow_hosts):
            return None
        return f"{where} is a private address; to allow it, add {host} to MINUTKA_ALLOW_HOSTS"


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(ip, IPv4Address):
        return ip
    return IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip


def _lists(entry: str, host: str, ip: IPv4Address | IPv6Address, port: int) -> bool:
    entry = entry.lower().removesuffix(f":{port}") if entry.count(":") == 1 else entry.lower()
    try:
        return ip in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return fnmatchcase(host.lower(), entry)
