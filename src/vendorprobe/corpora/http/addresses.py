"""Where a page or a listing may send the reader: to public web addresses, and to hosts that the audit names."""

import ipaddress
from collections.abc import Container
from urllib.parse import urlsplit

from vendorprobe.errors import Unavailable


def refused() -> Unavailable:
    advice = "The site pointed to an address that is not public http or https. Name it in the audit to have it read."
    return Unavailable("blocked", advice)


def is_private(address: str) -> bool:
    """False for a name: that has to be resolved first."""
    try:
        parsed = ipaddress.ip_address(address)
    except ValueError:
        return address.rstrip(".").rpartition(".")[2] == "localhost"
    return not (getattr(parsed, "ipv4_mapped", None) or parsed).is_global or parsed.is_multicast


def is_refused(url: str, named: Container[str]) -> bool:
    """As far as the address itself shows."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or parts.port == 0:
            return True
    except ValueError:
        return True
    return parts.hostname not in named and is_private(parts.hostname)
