"""TOML for people to paste."""

import re
from collections.abc import Container, Mapping

import tomli_w

Tables = Mapping[str, Mapping[str, Mapping[str, object]]]


def toml_value(value: object) -> str:
    """On one line, and safe to print: whatever a terminal or a CI runner might act on is written as an escape."""
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(key)} = {toml_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    written = tomli_w.dumps({"k": value}).removeprefix("k = ").rstrip("\n")
    if written.isprintable() and not re.search(r"(?<![\w:>)])::[A-Za-z]|##\[", written):
        return written
    return "".join(char if char.isprintable() and char not in ":#" else f"\\U{ord(char):08x}" for char in written)


def _key(name: str) -> str:
    return name if re.fullmatch("[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_tables(tables: Tables) -> str:
    """`{"claims": {"id": {...}}}` as `[claims.id]` tables."""
    return "\n".join(
        f"[{table}.{_key(name)}]\n" + "".join(f"{key} = {toml_value(value)}\n" for key, value in keys.items())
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
