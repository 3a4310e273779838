"""The other versions of a manual, where a script builds their menu from a list and no link leads to them."""

import re
from collections.abc import Sequence
from urllib.parse import quote

from pydantic import BaseModel, TypeAdapter, ValidationError

from vendorprobe.corpora.http.exchange import Exchange, resolve
from vendorprobe.errors import Unavailable

# Material for MkDocs with mike, which keeps the list one folder above each version.
_MIKE = re.compile(r'"version":\s*\{[^{}]*"provider":\s*"mike"')
_BASE = re.compile(r'"base":\s*"([^"]*)"')
# The PyData theme for Sphinx.
_SWITCHER = re.compile(r"""theme_switcher_json_url\s*=\s*['"]([^'"]+)""")


class _Version(BaseModel):
    version: str = ""
    url: str | None = None


def version_list(url: str, scripts: Sequence[str]) -> str | None:
    """Its address, if the page's scripts name one."""
    for script in scripts:
        if _MIKE.search(script) and (base := _BASE.search(script)):
            return resolve(url, f"{base[1]}/../versions.json")
        if found := _SWITCHER.search(script):
            return resolve(url, found[1])
    return None


def version_roots(reply: Exchange) -> list[str]:
    """Raises `Unavailable` for a list that is damaged. A page in its place is how some servers say there is none."""
    try:
        versions = TypeAdapter(list[_Version]).validate_json(reply.body)
    except ValidationError:
        if reply.is_html:
            return []
        raise Unavailable("incomplete", f"{reply.url} is no list of versions. Name each version's root.") from None
    return [resolve(reply.url, each.url or f"{quote(each.version)}/") for each in versions]
