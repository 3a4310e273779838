"""TOML for people to paste."""

import re
from collections.abc import Container, Mapping

import tomli_w

from vendorprobe.reports.escaping import for_terminal

Tables = Mapping[str, Mapping[str, Mapping[str, object]]]


def toml_value(value: object) -> str:
    """On one line, and safe to print: whatever a terminal might act on is written as an escape."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{key} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    written = tomli_w.dumps({"k": value}).removeprefix("k = ").rstrip("\n")
    if for_terminal(written) == written:
        return written
    return "".join(char if char.isprintable() and char not in ":#" else f"\\U{ord(char):08x}" for char in written)


def toml_tables(tables: Tables) -> str:
    """`{"claims": {"id": {...}}}` as `[claims.id]` tables."""
    return "\n".join(
        f"[{table}.{name if re.fullmatch('[A-Za-z0-9_-]+', name) else toml_value(name)}]\n"
        + "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items())
        for table, entries in tables.items()
        for name, keys in entries.items()
    )


def fresh_id(words: str, taken: Container[str]) -> str:
    stem = "-".join(re.findall(r"[a-z0-9]+", words.lower())[:6])[:80] or "unnamed"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
