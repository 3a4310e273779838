"""The site's file names and anchors. They depend on ids alone, so links to them outlast a rebuild."""

import hashlib
import re
from functools import cache

from vendorprobe.errors import VendorprobeError
from vendorprobe.reports.escaping import web_link


def site_address(url: str) -> str:
    """With a final slash, or empty if it is not known. Raises `VendorprobeError`."""
    if not url:
        return ""
    if not (address := web_link(url)):
        raise VendorprobeError("--url must start with https:// or http://.")
    return f"{address.rstrip('/')}/"


@cache
def slug(name: str | None) -> str:
    """Distinct for distinct ids, even on a disk that ignores case, and never a way out of a folder."""
    if name is None:
        return "_other"
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        return name
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:10]
    return f"{re.sub('[^a-z0-9]+', '-', name.lower()).strip('-')[:48] or 'id'}~{digest}"


def vendor_page(vendor: str | None) -> str:
    return f"vendors/{slug(vendor)}.html"


def pair_page(one: str, other: str) -> str:
    return f"compare/{'.vs.'.join(sorted((slug(one), slug(other))))}.html"


def claim_link(vendor: str | None, claim: str) -> str:
    return f"{vendor_page(vendor)}#claim-{slug(claim)}"


def answer_link(vendor: str, question: str) -> str:
    return f"{vendor_page(vendor)}#answer-{slug(question)}"
