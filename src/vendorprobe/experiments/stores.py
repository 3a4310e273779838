"""Dumps a folder of stores without knowing their engine: SQLite, JSON, JSON Lines and plain text.

No file is passed over. One that can't be read, or whose store has no target, gives rows of the target `unknown`, and
an experiment in which such a row changes is inconclusive.
"""

import hashlib
import json
import shutil
import sqlite3
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from vendorprobe.experiments.facts import SECRET
from vendorprobe.experiments.protocol import UNKNOWN, UNREAD, Row, Target

# The field that holds a row's place in a list, or in a table with no primary key.
POSITION = "(position)"
_SQLITE = b"SQLite format 3\0"
# What these hold is read through their database. A -shm file is only an index of the -wal.
_JOURNALS = ("-wal", "-journal")
_COMPANIONS = (*_JOURNALS, "-shm")
_IDENTIFIERS = ("id", "uuid", "key", "name")
_MOST_TEXT_BYTES = 1024 * 1024


class _Entry(NamedTuple):
    # The table or member of the file, or "" for the file as a whole.
    part: str
    key: str
    fields: Mapping[str, Any]


def folder_rows(folder: Path, targets: Mapping[str, Target], ignore: Sequence[str] = ()) -> Iterator[Row]:
    """Every row of every file. A store is named `file` or `file:table`, and the first key of `targets` that matches
    that name, or its table alone, gives its target. Keys and `ignore` are shell patterns."""
    return file_rows(without(files_in(folder), ignore), targets)


def files_in(folder: Path, prefix: str = "", mounted: Collection[Path] = ()) -> dict[str, Path]:
    """By their names within the folder. What is `mounted` inside it is not part of it."""
    found: dict[str, Path] = {}
    for path in sorted(folder.iterdir()):
        if path.is_symlink() or path in mounted:
            continue
        if path.is_dir():
            found |= files_in(path, f"{prefix}{path.name}/", mounted)
        elif path.is_file():
            found[prefix + path.name] = path
    return found


def without(files: Mapping[str, Path], patterns: Sequence[str]) -> dict[str, Path]:
    return {name: file for name, file in files.items() if not any(fnmatchcase(name, each) for each in patterns)}


def file_rows(files: Mapping[str, Path], targets: Mapping[str, Target]) -> Iterator[Row]:
    """As `folder_rows`, for files by name."""
    databases = {name for name, file in files.items() if _is_sqlite(file)}
    companions = {name + ending for name in databases for ending in _COMPANIONS}
    for name, file in files.items():
        if name in companions:
            continue
        try:
            entries = _tables(file) if name in databases else _document(file)
        except (ValueError, RecursionError, sqlite3.Error):
            # Bytes can change while the content does not, so no pattern gives these a target.
            yield Row(UNKNOWN, name, UNREAD, _digests(file, _JOURNALS if name in databases else ()))
            continue
        repeats: Counter[tuple[str, str]] = Counter()
        for part, key, fields in entries:
            store = f"{name}:{part}" if part else name
            matches = (target for each, target in targets.items() if fnmatchcase(store, each) or _is(part, each))
            repeats[part, key] += 1
            unique = key if repeats[part, key] == 1 else f"{key} ({repeats[part, key]})"
            yield Row(next(matches, UNKNOWN), store, unique, _flat(fields))


def _digests(file: Path, journals: Sequence[str]) -> dict[str, str]:
    """A write to a database may have reached only its journal."""
    digests = {}
    for ending in ("", *journals):
        if (path := Path(f"{file}{ending}")).exists():
            with path.open("rb") as stream:
                digests[f"sha256{ending}"] = hashlib.file_digest(stream, "sha256").hexdigest()
    return digests


def _is(part: str, pattern: str) -> bool:
    return bool(part) and fnmatchcase(part, pattern)


def _is_sqlite(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(len(_SQLITE)) == _SQLITE


def _tables(file: Path) -> list[_Entry]:
    """From a copy, because opening a database can write to it, and its engine may hold it locked."""
    with tempfile.TemporaryDirectory() as folder:
        for ending in ("", *_JOURNALS):
            if Path(f"{file}{ending}").exists():
                shutil.copyfile(f"{file}{ending}", f"{folder}/copy{ending}")
        with closing(sqlite3.connect(f"{folder}/copy")) as database:
            database.row_factory = sqlite3.Row
            database.text_factory = lambda data: data.decode(errors="backslashreplace")
            # A virtual table has no pages. It keeps its content in plain tables, which need no extension to read.
            names = database.execute("select name from sqlite_master where type = 'table' and rootpage").fetchall()
            return [entry for (name,) in names for entry in _table(database, name)]


def _table(database: sqlite3.Connection, name: str) -> Iterator[_Entry]:
    columns = database.execute("select name from pragma_table_info(?) where pk order by pk", [name])
    key = [column for (column,) in columns]
    quoted = name.replace('"', '""')
    for index, row in enumerate(database.execute(f'select * from "{quoted}"')):
        fields = dict(row) if key else {**dict(row), POSITION: index}
        yield _Entry(name, "/".join(str(_cell(row[column])) for column in key) or str(index), fields)


def _document(file: Path) -> list[_Entry]:
    """Raises ValueError for what is not text."""
    text = file.read_bytes().decode("utf-8-sig")
    if "\0" in text:
        raise ValueError("The file is binary.")
    try:
        lines = [json.loads(line) for line in text.split("\n") if line.strip()]
    except ValueError:
        lines = []
    # A file of one line could be either kind.
    if len(lines) > 1 or (lines and file.suffix in (".jsonl", ".ndjson")):
        return list(_items("", lines))
    try:
        return list(_members("", json.loads(text))) or [_Entry("", "text", {"text": text})]
    except ValueError:
        return [_Entry("", "text", {"text": text if len(text) <= _MOST_TEXT_BYTES else _digest(text.encode())})]


def _members(part: str, value: Any) -> Iterator[_Entry]:
    """Each collection in a JSON document is a store, and what is left over is one row."""
    if isinstance(value, list):
        yield from _items(part, value)
    elif not isinstance(value, dict):
        yield _Entry(part, "value", {"value": value})
    else:
        rest = {}
        for name, member in value.items():
            # Only the top level, or each record with a list in it would be a store of its own.
            if not part and isinstance(member, list | dict):
                # An empty store has no row, so its name would be lost.
                if not member and SECRET.object.lower() in name.lower():
                    rest[name] = member
                yield from _members(name, member)
            elif part and isinstance(member, dict):
                yield _Entry(part, name, member)
            else:
                rest[name] = member
        if rest:
            yield _Entry(part, "fields", rest)


def _items(part: str, items: Iterable[Any]) -> Iterator[_Entry]:
    """A list is split by its items' `type`. Their order is stored too: some engines move what was read to the front."""
    positions: Counter[str] = Counter()
    for item in items:
        fields = item if isinstance(item, dict) else {"value": item}
        own = part or str(fields.get("type", ""))
        key = next((fields[name] for name in _IDENTIFIERS if name in fields), positions[own])
        yield _Entry(own, str(key), {**fields, POSITION: positions[own]})
        positions[own] += 1


def _flat(fields: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """An object inside a field, even as JSON text, gives fields such as `metadata.access_count`."""
    flat: dict[str, Any] = {}
    for name, stored in fields.items():
        value = _cell(stored)
        if isinstance(value, dict):
            flat |= {prefix + name: "(an object)", **_flat(value, f"{prefix}{name}.")}
        else:
            flat[prefix + name] = value
    return flat


def _cell(value: Any) -> Any:
    if isinstance(value, bytes):
        text = value.decode(errors="replace")
        if "\ufffd" in text or "\0" in text:
            return _digest(value)
        value = text
    if isinstance(value, str) and value.startswith("{"):
        try:
            return json.loads(value)
        except ValueError:
            return value
    return value


def _digest(data: bytes) -> str:
    """It keeps the one word that the `deletion` scenario looks for."""
    digest = f"{len(data)} bytes {hashlib.sha256(data).hexdigest()[:16]}"
    return f"{digest}: these bytes contain the word {SECRET.object}" if _has_secret(data) else digest


def _has_secret(data: bytes) -> bool:
    # Without its zero bytes, a word in UTF-16 or UTF-32 reads as in ASCII.
    return SECRET.object.lower().encode() in data.replace(b"\0", b"").lower()
