"""A corpus's `headers`: taken from the environment, sent to its own origin only, and kept out of what is stored."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import quote, urlsplit

from vendorprobe.corpora.http.exchange import Exchange, host_of
from vendorprobe.errors import Unavailable

_MASK = "[withheld]"
# A shorter value is no secret, and masking it would damage ordinary text.
_SECRET_CHARACTERS = 8


def check_headers(headers: dict[str, str]) -> dict[str, str]:
    """The message never repeats a value, which may be the secret itself."""
    for name, variable in headers.items():
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]*", name):
            raise ValueError('has a key that is no header\'s name. Write it as { Authorization = "DOCS_TOKEN" }.')
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
            raise ValueError(f"`{name}` takes the name of an environment variable, in capitals, and not the value.")
    return headers


class Credentials:
    """`variables` names the environment variable of each header."""

    def __init__(self, url: str, variables: Mapping[str, str]) -> None:
        self._origin = _origin(url)
        self._headers = {name.lower(): _value(variable) for name, variable in variables.items()}
        secrets = {part for value in self._headers.values() for part in _parts(value)}
        self._secrets = sorted((each for each in secrets if len(each) >= _SECRET_CHARACTERS), key=len, reverse=True)

    def headers_for(self, url: str) -> Mapping[str, str]:
        return self._headers if self._headers and _origin(url) == self._origin else {}

    def masked(self, exchange: Exchange) -> Exchange:
        """A server may repeat what it was sent, as documentation does that fills in the reader's own key."""
        if not self._secrets:
            return exchange
        body = exchange.body
        for secret in self._secrets:
            body = body.replace(secret.encode(), _MASK.encode())
        headers = {name: self._mask(value) for name, value in exchange.headers.items()}
        sent = {name: value for name, value in exchange.sent.items() if name not in self._headers}
        return replace(exchange, sent=sent, headers=headers, body=body)

    def _mask(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, _MASK)
        return text


def _value(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise Unavailable("no-token", f"The site's login was not at hand. Set {variable}, which `headers` names.")
    if not (value.isascii() and value.isprintable()):
        raise Unavailable("no-token", f"The site's login could not be sent. Make {variable} one line of ASCII text.")
    return value


def _parts(value: str) -> set[str]:
    """The value, the token after a scheme such as Bearer, and each cookie's value, also as an address spells them."""
    parts = {value, value.rpartition(" ")[2], *re.findall(r"=([^;\s]+)", value)}
    return parts | {quote(part, safe="") for part in parts}


def _origin(url: str) -> tuple[str, str]:
    scheme = urlsplit(url).scheme
    return scheme, host_of(url).removesuffix(":443" if scheme == "https" else ":80")
