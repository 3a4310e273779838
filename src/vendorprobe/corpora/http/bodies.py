"""Receives and unpacks a reply's body, within the limits of size and time."""

import gzip
import io
import time
import zlib

import httpx

# A body that has come slower than this for that long is a trickle.
_TRICKLE_BYTES_PER_SECOND, _TRICKLE_SECONDS = 1000, 15


async def receive(response: httpx.Response, max_bytes: int) -> bytes:
    started, raw = time.monotonic(), bytearray()
    async for chunk in response.aiter_raw():
        raw += chunk
        if len(raw) > max_bytes:
            break
        if (taken := time.monotonic() - started) > _TRICKLE_SECONDS and len(raw) < taken * _TRICKLE_BYTES_PER_SECOND:
            raise TimeoutError
    return bytes(raw)


def has_no_sure_end(response: httpx.Response) -> bool:
    """Such a body ends where the connection does, so a broken connection looks like its end."""
    is_framed = any(name in response.headers for name in ("content-length", "transfer-encoding", "content-encoding"))
    return not is_framed and response.http_version.startswith("HTTP/1")


def inflate(raw: bytes, encoding: str, max_bytes: int) -> bytes:
    """At most one byte past the limit. Raises ValueError for a damaged stream; httpx would pass a truncated one."""
    try:
        if encoding in ("gzip", "x-gzip"):
            return gzip.GzipFile(fileobj=io.BytesIO(raw)).read(max_bytes + 1)
        if encoding == "deflate":
            stream = zlib.decompressobj()
            if len(body := stream.decompress(raw, max_bytes + 1)) > max_bytes or stream.eof:
                return body
    except (OSError, EOFError, zlib.error) as error:
        raise ValueError from error
    if encoding not in ("", "identity"):
        raise ValueError(encoding)
    return raw
