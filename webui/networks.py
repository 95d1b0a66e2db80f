"""The networks on which a phone might reach this laptop."""

from __future__ import annotations

import re
from dataclasses import dataclass

import ifaddr

_VIRTUAL = re.compile(
    r"^(br-|bridge|veth|virbr|lx[cd]br|cni|podman|u?tun|tap|wg|ppp|ipsec|zt|feth|vnic)"
    r"|virtual|vmnet|vmware|vbox|hyper-v|docker|wsl|vpn|tunnel|wintun|wireguard|tailscale|zerotier|hamachi|loopback|bluetooth",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class SharedNetwork:
    name: str  # the adapter's
    ip: str
    address: str
    virtual: bool


def networks(tail: str) -> list[SharedNetwork]:
    """The likeliest to be the room's first, and virtual adapters last. `tail` is what follows the host in each address."""
    found = [
        SharedNetwork(ip.nice_name, ip.ip, f"http://{ip.ip}{tail}", any(map(_VIRTUAL.search, (adapter.nice_name, ip.nice_name))))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]
    return sorted(found, key=lambda one: (one.virtual, not one.ip.startswith("192.168."), not one.ip.startswith("10.")))
