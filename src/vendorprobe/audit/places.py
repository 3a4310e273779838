"""The line on which each key of a TOML text stands. tomllib keeps no positions."""

import re
import tomllib

Key = tuple[str, ...]

_PART = r"""(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')"""
_DOTTED = rf"{_PART}(?:[ \t]*\.[ \t]*{_PART})*"
_STATEMENT = re.compile(rf"[ \t]*(?:\[\[?[ \t]*(?P<table>{_DOTTED})[ \t]*\]\]?|(?P<key>{_DOTTED})[ \t]*=)")
_TOKEN = re.compile(r'''"""(?:[^\\]|\\.)*?"{3,5}|\'\'\'.*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|#[^\n]*|[\[\]{}\n]''', re.S)


def key_lines(text: str) -> dict[Key, int]:
    """For valid TOML: the first line of every table and key outside inline tables."""
    lines: dict[Key, int] = {}
    table: Key = ()
    position, line = 0, 1
    while position < len(text):
        start = position
        if statement := _STATEMENT.match(text, position):
            if statement["table"]:
                key = table = _split(statement["table"])
            else:
                key = table + _split(statement["key"])
            for length in range(1, len(key) + 1):
                lines.setdefault(key[:length], line)
            position = statement.end()
        position = _end_of_statement(text, position)
        line += text.count("\n", start, position)
    return lines


def _end_of_statement(text: str, position: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, position):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        elif token[0] == "\n" and depth == 0:
            return token.end()
    return len(text)


def _split(dotted: str) -> Key:
    parts = re.findall(_PART, dotted)
    return tuple(tomllib.loads(f"k = {part}")["k"] if part[0] in "\"'" else part for part in parts)
