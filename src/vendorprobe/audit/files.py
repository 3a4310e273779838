"""Reads an audit file and those it includes into one set of tables, remembering where each key came from."""

import glob
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vendorprobe import limits
from vendorprobe.audit.places import Key, key_lines
from vendorprobe.errors import AuditError, Problem

# How many levels of a table are ids, and so merge across files.
ID_DEPTH = {
    "sources": 1,
    "vendors": 1,
    "terms": 1,
    "effects": 1,
    "questions": 1,
    "corpora": 1,
    "controls": 1,
    "claims": 1,
    "answers": 2,
}

_SYNTAX_HINTS = (
    (r"^\s*```", "Remove the Markdown code fence around the audit."),
    (r"[“”‘’]", 'Strings take straight quotation marks ("), not curly ones.'),
    (r"[\u00a0\u200b\ufeff]", "The line holds a no-break or invisible space; retype it."),
    (r'"[^"]*\\[^"\\nt]', "A backslash inside \"…\" starts an escape; use '…' for paths and regular expressions."),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
    (r"=\s*[A-Za-z][^\"']*$", "Put text in quotation marks."),
    (r"^\s*[\w-]+\s*:", "Write key = value, not key: value."),
)


@dataclass
class Written:
    """An audit as its files give it, before validation."""

    root: Path
    data: dict[str, Any] = field(default_factory=dict)
    places: dict[Key, tuple[Path, int]] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def place(self, key: Key) -> tuple[Path, int]:
        while key and key not in self.places:
            key = key[:-1]
        return self.places.get(key, (self.root, 1))

    def complain(self, key: Key, cause: str) -> None:
        file, line = self.place(key)
        self.problems.append(Problem(str(file), line, cause))


def read_files(root: Path) -> Written:
    written = Written(root)
    queue, seen = [root], {root.resolve()}
    unparsed: list[Problem] = []
    budget = limits.AUDIT_BYTES
    for file in queue:
        try:
            data, lines, size = _parse(file, budget)
        except AuditError as error:
            unparsed += error.problems
            continue
        budget -= size
        for included in _included(written, file, data.pop("include", []), lines.get(("include",), 1)):
            if included.resolve() not in seen:
                seen.add(included.resolve())
                queue.append(included)
        if len(queue) > limits.AUDIT_FILES:
            raise AuditError([Problem(str(file), 1, f"includes more than {limits.AUDIT_FILES:,} files, the limit.")])
        _merge(written, written.data, data, (), file, lines)
        for key, line in lines.items():
            written.places.setdefault(key, (file, line))
    if unparsed:
        # The ids of a file that didn't parse are unknown, so validating now would blame the wrong lines.
        raise AuditError(unparsed + written.problems)
    return written


def _parse(file: Path, budget: int) -> tuple[dict[str, Any], dict[Key, int], int]:
    line = 1
    try:
        if (size := file.stat().st_size) <= budget:
            text = file.read_text(encoding="utf-8-sig")
            return tomllib.loads(text), key_lines(text), size
        cause = f"the audit is larger than {limits.AUDIT_BYTES // limits.MIB} MiB, the limit. Split it into audits."
    except OSError as error:
        cause = f"can't be read: {error.strerror}."
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = "is not UTF-8 text. Save it with the UTF-8 encoding."
    except RecursionError:
        cause = "nests its arrays or tables too deeply."
    except ValueError as error:
        where = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        rows = text.rstrip("\n").split("\n")
        line = min(int(where[1]), len(rows)) if where and where[1] else len(rows)
        hint = next((hint for pattern, hint in _SYNTAX_HINTS if re.search(pattern, rows[line - 1][:500])), "")
        hint = "It holds NUL bytes; save it with the UTF-8 encoding." if "\0" in text else hint
        cause = f"not valid TOML: {str(error)[: where.start() if where else None]}. {hint}".strip()
    raise AuditError([Problem(str(file), line, cause)])


def _included(written: Written, file: Path, patterns: object, line: int) -> list[Path]:
    patterns = [patterns] if isinstance(patterns, str) else patterns
    if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
        written.problems.append(Problem(str(file), line, "`include` must be a list of file names or patterns."))
        return []
    folder = written.root.parent
    found: list[Path] = []
    for pattern in patterns:
        names = sorted(glob.glob(pattern, root_dir=folder, recursive=True))  # noqa: PTH207 (it skips dot files)
        if not names:
            cause = f"`include` pattern `{pattern}` matches no file. Paths start at the audit's folder and use /."
            written.problems.append(Problem(str(file), line, cause))
        found += (Path(os.path.normpath(folder / name)) for name in names)
    return found


def _merge(
    written: Written, into: dict[str, Any], table: dict[str, Any], above: Key, file: Path, lines: dict[Key, int]
) -> None:
    for name, value in table.items():
        key = (*above, name)
        holds_ids = len(key) <= ID_DEPTH.get(key[0], 0)
        line = lines.get(key, lines.get(above, 1))
        if holds_ids and isinstance(value, dict):
            _merge(written, into.setdefault(name, {}), value, key, file, lines)
        elif holds_ids:
            cause = f"`{'.'.join(key)}` must be a table of ids. Write [{'.'.join(key)}.some-id]."
            written.problems.append(Problem(str(file), line, cause))
        elif name in into:
            first, first_line = written.place(key)
            cause = f"`{'.'.join(key)}` is defined twice, here and at {first}:{first_line}. Rename or remove one."
            written.problems.append(Problem(str(file), line, cause))
        else:
            into[name] = value
