"""Keeps an organisation's private repositories out of the evidence. GitHub searches all that the token can read."""

import json
from dataclasses import replace

from vendorprobe.corpora.http.exchange import Exchange


def without_private(reply: Exchange) -> Exchange:
    """A search's reply loses its private files, and gains `private_withheld`. A list of repositories keeps no name."""
    try:
        content = json.loads(reply.body)
    except ValueError:
        return replace(reply, body=b"") if reply.status == 200 else reply
    if isinstance(content, list):
        return replace(reply, body=json.dumps([{"private": _is_private(each)} for each in content]).encode())
    if not isinstance(content, dict) or not isinstance(items := content.get("items"), list):
        return reply
    public = [item for item in items if not (isinstance(item, dict) and _is_private(item.get("repository")))]
    if len(public) == len(items):
        return reply
    if isinstance(content.get("total_count"), int):
        content["total_count"] -= len(items) - len(public)
    return replace(reply, body=json.dumps({**content, "items": public, "private_withheld": True}).encode())


def _is_private(repository: object) -> bool:
    return isinstance(repository, dict) and bool(repository.get("private"))
