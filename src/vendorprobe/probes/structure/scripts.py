"""The examiner that tells the language of a script, which has no ending, by its first line."""

import re
from dataclasses import dataclass

from vendorprobe.probes.scan.document import Document

# A runner comes before the runtime that it may be given to, as in `node --import tsx`.
_INTERPRETERS = {
    "typescript": "deno|bun|tsx|ts-node",
    "javascript": "node|nodejs|zx",
    "python": "i?python|pypy|uv|pipx",
    "bash": "(?:ba|da|k|z)?sh",
    "ruby": "j?ruby",
    "php": "php",
    "lua": "lua|luajit",
    "elixir": "elixir",
    "swift": "swift",
    "scala": "scala",
    "kotlin": "kotlin",
    "dart": "dart",
    "haskell": "runghc|runhaskell",
    "rust": "rust-script|cargo",
}


def has_scripts(language: str) -> bool:
    return language in _INTERPRETERS


def has_no_ending(path: str) -> bool:
    return "." not in path.rpartition("/")[2]


@dataclass(frozen=True)
class Shebang:
    def examine(self, document: Document) -> str | None:
        if not document.data.startswith(b"#!"):
            return None
        line = document.data[:256].partition(b"\n")[0].decode(errors="replace")
        named = (
            name for name, programs in _INTERPRETERS.items() if re.search(rf"[!/ ](?:{programs})[\d.]*(\s|$)", line)
        )
        return next(named, None)
