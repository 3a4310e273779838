"""What the names in a program suggest. A name never makes an effect; it sets one apart, or raises a suspicion."""

import re
from functools import lru_cache

from vendorprobe.probes.trace.facts import Function
from vendorprobe.probes.trace.languages.interface import words

CACHE = words("cache caches cached caching lru memo memoize memoized")
# Counters and registries about the process itself.
HOUSEKEEPING = words(
    """metric metrics stats statistics telemetry timing timings latency latencies span spans lock locks mutex semaphore
    limiter rate breaker circuit pool pools connection connections clients instances singleton registry listeners
    handlers hooks callbacks tasks futures timers config settings warned tracker progress logger loggers inflight"""
)
STORES = words(
    """db database store storage repo repository dao collection coll table session redis kv bucket index graph driver
    conn connection cursor tx txn vector vectors vectorstore backend prisma mongo qdrant chroma"""
)
# Rows of these kinds are the subject of the question, and never mere setting up.
RECORDS = words(
    """link links edge edges relation relations relationship relationships association associations access accesses
    memory memories hit hits usage seen pair pairs"""
)
# As the last word of a name: `db_config` is about a store, and is none.
DATA = words("args config data dict fields ids info kwargs map metadata names options params payload props settings")
TEXTS = words("re regex regexp rx pattern patterns pat compiled text str string line content")
LEVELS = words("trace debug info warn warning error exception critical fatal")
LOGGERS = words("log logger logging")
REGISTRIES = words(
    "handlers hooks callbacks listeners subscribers observers registry routes tools providers backends stores clients"
)
STATEMENTS = words("sql query q statement stmt operation cypher command cmd script text")
QUERIES = words("search query fetch scroll retrieve aggregate")
# What `ensure_...` may be followed by, and still be about setting up.
FIXTURES = words(
    """table tables schema index indexes indices collection collections dir directory folder file db database client
    connection connected init initialized initialised ready loaded exists setup started running"""
)
VERBS = words(
    """insert upsert update delete del remove save put set add create write store persist incr increment append merge
    touch patch aput aadd aupdate adelete asave aset"""
)
STRONG_VERBS = words("insert upsert update delete save put remove incr increment")
GET_OR_CREATE = re.compile(r"(get|find|fetch|load) or (create|insert|init)")
ALWAYS_SETUP = re.compile(
    r"migrat\w*( (schema|db|database|tables?|legacy|v|to v|if needed|up))?$|migrations?\b|migrator"
    rf"|{GET_OR_CREATE.pattern}|create (\w+ )?(tables?|schema|if not)"
)
MAYBE_SETUP = re.compile(
    r"^(do |lazy |maybe |auto |try |async |a)?(ensure|init|initiali[sz]e|setup|set up|bootstrap|provision)\b"
    r"|^(re|a)?(connect|open)( (db|database|store|connection))?$|\b(schema|init|initiali[sz]ed?)$"
    r"|migrat|^create (\w+ )?(collection|col|index|indexes|indices|database)\b"
)


@lru_cache(maxsize=16384)
def parts(name: str) -> tuple[str, ...]:
    """`getOrCreate` and `_get_or_create` have the same parts."""
    return tuple(part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def suggests(vocabulary: frozenset[str], *names: str) -> bool:
    return any(not vocabulary.isdisjoint(parts(name)) for name in names)


def is_write_verb(name: str) -> bool:
    return not VERBS.isdisjoint(parts(name)[:1])


def takes_a_statement(function: Function) -> bool:
    return any(suggests(STATEMENTS, each.name) for each in function.parameters[:1])


def may_take_a_statement(function: Function) -> bool:
    return takes_a_statement(function) or any(each.rest for each in function.parameters[:1])


def always_sets_up(function: str) -> bool:
    return ALWAYS_SETUP.search(" ".join(parts(function))) is not None


def gets_or_creates(function: str) -> bool:
    return GET_OR_CREATE.search(" ".join(parts(function))) is not None


def may_set_up(function: str) -> bool:
    return MAYBE_SETUP.search(" ".join(parts(function.rpartition(".")[2]))) is not None


def is_log_level(function: str, path: str) -> bool:
    """`Logger.warn` reports on the program. `Log.append` may be a record of who read what, and counts."""
    owner, _, name = function.rpartition(".")
    return name.lower().removesuffix("f") in LEVELS and suggests(LOGGERS, owner, path.rpartition("/")[2])


def constructs(function: str) -> bool:
    """By the custom of Go and Rust, which have no constructors of their own."""
    return re.fullmatch(r"New([A-Z]\w*)?|\w+\.(new|new_\w+|default|from_config)", function) is not None


def may_ensure_anything(function: str) -> bool:
    name = function.rpartition(".")[2]
    return "ensure" in parts(name) and not suggests(FIXTURES, name)
