"""Tells what a piece of SQL, Cypher or Redis Lua does, from a text that may have holes in it.

A parser would reject most of these texts: they are put together from parts, in many dialects.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from vendorprobe.probes.trace.facts import HOLE

NAME = r"""(?:[\w{}$%@"`\[\]]+\.)*[\w{}$%@"`\[\]]+"""
QUOTED_OR_COMMENT = re.compile(r"'(?:[^'\n]|'')*'|--[^\n]*|/\*.*?\*/|(?<![:\w])//[^\n]*", re.DOTALL)
# A statement starts the text, follows another, or is a clause of a `WITH`.
START = r"(?:^|;|^\s*(?:WITH|BEGIN|DO|DECLARE|\{\})\b.*?[()\s]|^\s*\{\})\s*"
FLAGS = re.IGNORECASE | re.DOTALL
SQL = (
    (
        "update",
        rf"UPDATE\s+(?:OR\s+\w+\s+|ONLY\s+)?({NAME})(?:\s+(?:AS\s+)?\w+)?\s+(?:SET\s+(?:[\w.\"`]+\s*\+?=|[({{%]|$)|\{{\}})",
    ),
    ("insert", rf"(?:INSERT|REPLACE|UPSERT|MERGE)\s+(?:OR\s+\w+\s+|IGNORE\s+)?INTO\s+({NAME})"),
    ("delete", rf"(?:DELETE\s+(?:\w+\s+)?FROM|TRUNCATE\s+TABLE)\s+({NAME})"),
    ("update", rf"(?-i:UPDATE|UPSERT|RELATE)\s+({NAME})(?=\s*$|\s+(?-i:SET|MERGE|CONTENT)\b|->)"),
    ("delete", rf"(?-i:TRUNCATE)\s+({NAME})"),
)
SQL_WRITES = [(action, re.compile(START + pattern, FLAGS)) for action, pattern in SQL]
SETUP = re.compile(
    r"""\s*(?:(?:CREATE|ALTER|DROP|DEFINE)\s+(?:\w+\s+){0,3}?
    (?:TABLE|INDEX|VIEW|TRIGGER|SCHEMA|DATABASE|EXTENSION|CONSTRAINT|FUNCTION|SEQUENCE|TYPE)\b
    (?:\s+IF\s+(?:NOT\s+)?EXISTS)?\s*([\w."{}]*))""",
    FLAGS | re.VERBOSE,
)
READ = re.compile(
    r"""\s*\(*\s*(?:(?-i:SELECT|WITH|MATCH|OPTIONAL|UNWIND|RETURN|SHOW|EXPLAIN|PRAGMA|SET|RESET|BEGIN|COMMIT|ROLLBACK
    |SAVEPOINT|RELEASE|DESCRIBE|ANALYZE|VACUUM|LISTEN|USE|LOAD|INSTALL|CALL\s+(?:db|gds|QUERY)\w*)(?:\b|_)
    |select\s.*\bfrom\b|select\s+\w+\(|select\s+1|pragma\s|with\s+\w+\s+as\s*\(|match\s*\(|(?:begin|commit|rollback)\s*;?\s*$)""",
    FLAGS | re.VERBOSE,
)
CYPHER = re.compile(
    r"\s*(?:(?:OPTIONAL\s+)?MATCH\s*(?:\w+\s*=\s*)?[({]|(?:MERGE|CREATE)\s*\(\w*\s*[:){]|(?-i:UNWIND|WITH|CALL|SET)\s|\{\}|SELECT\s.*\bcypher\s*\()",
    FLAGS,
)
CYPHER_WRITE = re.compile(
    r"""(?<![\w.$])(?:(SET)\s+\w+(?:\.[\w{}`]+\s*\+?=|\s*\+?=\s*[${]|:\w)|(?-i:(SET))\s+\{\}|(MERGE|CREATE)\s*(?:\w+\s*=\s*)?\(
    |(DETACH\s+DELETE|(?-i:DELETE))\s+\w|(?-i:(REMOVE))\s+\w+[.:]|apoc\.(create|merge|refactor|atomic)\.)""",
    FLAGS | re.VERBOSE,
)
# Cypher sets a node or its property in the same words in which SQL sets an option of the session or of an extension.
SETTING = re.compile(r"\s*SET\s+(?:\w+_\w+|timezone|role|(?:hnsw|ivfflat|diskann|pg_\w+|app)\.\w+)\s*=", FLAGS)
CYPHER_ACTIONS = {"set": "update", "remove": "update", "merge": "upsert", "create": "insert"}
LUA_CALL = re.compile(r"""redis\.p?call\(\s*["'](\w+)""")
REDIS_READ = re.compile(
    r"[hm]?get\w*|hmget|exists|hexists|p?ttl|type|time|\w*scan|h?keys|hvals|\w*len|\w*card|\w*range(?!store)\w*|z\w*score"
    r"|z\w*rank|zcount|s\w*members?|lindex|json\.get|ft\.\w*(search|info|aggregate|list)|ping|info|graph\.ro_query",
    re.IGNORECASE,
)
IF_ABSENT = re.compile(r"\bOR\s+IGNORE\b|\bINSERT\s+IGNORE\b|\bDO\s+NOTHING\b|\bWHERE\s+NOT\s+EXISTS\b", FLAGS)
UPDATES_TOO = re.compile(
    r"\bDO\s+UPDATE\b|\bKEY\s+UPDATE\b|\bOR\s+REPLACE\b|^\s*(REPLACE|UPSERT)\b|\bTHEN\s+UPDATE\b", FLAGS
)
LONGEST = 20_000


class Statement(NamedTuple):
    language: str
    # "read", "setup", "insert", "upsert", "update" or "delete".
    action: str
    # The table or label.
    target: str = ""
    fields: tuple[str, ...] = ()
    if_absent: bool = False


@lru_cache(maxsize=8192)
def read_statement(text: str) -> Statement | None:
    """None for a text that is no statement."""
    if len(text) < 5:
        return None
    if commands := LUA_CALL.findall(text):
        writes = [command.upper() for command in commands if not redis_reads(command)]
        return (
            Statement("Redis", "update", fields=tuple(dict.fromkeys(writes))) if writes else Statement("Redis", "read")
        )
    bare = QUOTED_OR_COMMENT.sub(lambda found: "''" if found[0][0] == "'" else " ", text[:LONGEST])
    # A trigger's body holds statements that do not run now.
    setup = SETUP.match(bare)
    if setup and re.search(r"\b(TRIGGER|FUNCTION)\b", bare, FLAGS):
        return Statement("SQL", "setup", _name(setup[1]))
    if found := _sql(bare) or _cypher(bare):
        return found
    if setup:
        return Statement("SQL", "setup", _name(setup[1]))
    if READ.match(bare):
        table = re.search(rf"\bFROM\s+({NAME})", bare, FLAGS)
        return Statement("SQL", "read", _name(table[1]) if table else "")
    return None


def redis_reads(command: str) -> bool:
    return REDIS_READ.fullmatch(command) is not None and command.lower() not in ("getset", "getdel", "getex")


def _name(written: str) -> str:
    name = re.sub(r'["`\[\]]', "", written).rpartition(".")[2]
    return "" if name in (HOLE, "%s") else name


def _sql(text: str) -> Statement | None:
    for action, pattern in SQL_WRITES:
        if not (found := pattern.search(text)):
            continue
        rest = text[found.end(1) :]
        if action == "insert":
            columns = re.match(r"\s*\(([^()]*)\)", rest)
            fields = re.findall(r"\w+", columns[1]) if columns else []
            action = "upsert" if UPDATES_TOO.search(text) else action
        else:
            assigned = re.split(r"\bWHERE\b", rest, maxsplit=1, flags=FLAGS)[0]
            fields = re.findall(
                r"""(?:\bSET|,)\s+["`]?(?:\w+\.)?(\w+)["`]?\s*\+?=""", assigned.replace(",", ", "), FLAGS
            )
        return Statement("SQL", action, _name(found[1]), tuple(dict.fromkeys(fields)), bool(IF_ABSENT.search(text)))
    return None


def _cypher(text: str) -> Statement | None:
    if not CYPHER.match(text) or SETTING.match(text) or not (clauses := list(CYPHER_WRITE.finditer(text))):
        return None
    verb = next(group for group in clauses[0].groups() if group).lower()
    written = text[clauses[0].start() :]
    label = re.search(r"\[\w*:(\w+)", written) or re.search(r"[(\[]\w*:`?(\w+)", text)
    fields = re.findall(r"(?:\bSET|,)\s*\w+\.(\w+)\s*\+?=", written, FLAGS)
    action = CYPHER_ACTIONS.get(verb, "delete" if "delete" in verb else "update")
    return Statement("Cypher", action, label[1] if label else "", tuple(dict.fromkeys(fields)))
