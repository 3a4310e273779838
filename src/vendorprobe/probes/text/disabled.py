"""Tells code that is commented out from a comment's own prose, which may be quoted as what the source says."""

import re
from functools import lru_cache
from textwrap import dedent

_MARKER = re.compile(r"^[ \t]*(?:#+|//+|/\*+|\*(?= )|--|<!--)|(?:\*/|-->)\s*\Z", re.M)
_BANNER = re.compile(r"^[ \t]*[-=*~#_+]{3,}|(?<![-=*~#_+])[-=*~#_+]{3,}[ \t]*$", re.M)
_STRING = re.compile(r"\"[^\"]*\"|(?<![A-Za-z]{2})'[^']*'")
# In what parses, any punctuation that a sentence has no use for.
_SYMBOL = re.compile(r"[\w\])]\(|[=\[\]{}<>@;_$|&]|\w\.\w|::|(?<!\S):\w|\+\+|--$")
# Nearly any words parse as a command or a scalar, so these languages have signs of their own.
_SYMBOLS = {
    "bash": re.compile(r"\$|[|<>] |&&| --?[A-Za-z]|\A\S*[/_]|\A\S+ \S*[/\"]"),
    "yaml": re.compile(r"\A(?:- )?(?:[a-z_\"][\w.\"/-]*|[A-Z]+_\w+):(?: |\Z)|\A- \S*[/:.=@]\S+\Z"),
}
# Some languages take a short sentence for a call without parentheses, and a label for a type's name.
_PROSE = re.compile(r"\A[A-Z][a-z-]*:? [\w(]|\A[A-Z]+: |(?<!\S)(?:the|an|to|of|are|see) \w")
# In what does not parse: a call, a subscript, an assignment or a comparison, the end of a statement, a decorator, a
# setting, or a statement of one or two words.
_FRAGMENT = re.compile(
    r"[\w\])]\(|\w\[|[\w\]\"] ?[-+*/|:=!<>]?= ?\S|[;{}]$|^@[\w.]+$|^(?:- )?[a-z_\"][\w.\"-]*\??: \S+$"
    r"|^(?:else|try|finally|default|case \S+):$|^\W*(import|from|return|await|raise|use) [\w.:]+( import \w+)?$"
)
_KEYWORDS = frozenset(
    ["if", "not", "in", "is", "and", "or", "for", "as", "else", "await", "async", "return", "new", "const", "let"]
)
_STATEMENT = re.compile(r"statement|declaration|definition|directive|modifier|_item|import|_clause")
# Where a piece of code may stand, in one language or another.
_FRAMES = ("{}\n", "{};\n", "{} {{}}\n", "class A {{ {}; }}\n", "void f() {{ {}; }}\n", "fn f() {{ {}; }}\n")
# And the head of a block in Python.
_HEADS = ("{} pass\n", "if a: pass\n{} pass\n", "try: pass\n{} pass\n")


@lru_cache(maxsize=256)
def looks_like_code(text: str, grammar: str | None) -> bool:
    """Code has symbols or starts with a keyword, and has no four plain words in a row."""
    code = dedent(_BANNER.sub("", _MARKER.sub("", text))).strip()
    words = _STRING.sub('""', " ".join(code.split()))
    if _FRAGMENT.search(words) and not _has_a_sentence(words, _KEYWORDS):
        return True
    if grammar is None or (parsed := _parsed(code, grammar)) is None:
        return False
    keywords, is_a_statement = parsed
    has_symbols = bool(_SYMBOLS.get(grammar, _SYMBOL).search(words)) and not _PROSE.search(words)
    return (is_a_statement or has_symbols) and not _has_a_sentence(words, keywords)


def _has_a_sentence(text: str, keywords: frozenset[str]) -> bool:
    return "wwww" in "".join(
        "w" if word.rstrip(",.").isalpha() and word not in keywords else " " for word in text.split()
    )


def _parsed(code: str, grammar: str) -> tuple[frozenset[str], bool] | None:
    """Its keywords, and whether it starts with that of a statement. None if it is not in this language."""
    from vendorprobe.probes.structure.forms import parse
    from vendorprobe.probes.structure.nodes import span

    for frame in _HEADS if grammar == "python" and code.endswith(":") else _FRAMES:
        if root := parse(frame.format(code), grammar):
            start = frame.format("\0").index("\0")
            keywords = [node for node in root.find_all(regex="^[a-z]+$") if not node.is_named()]
            parents = (node.parent() for node in keywords if span(node)[0] == start)
            is_a_statement = any(parent and _STATEMENT.search(parent.kind()) for parent in parents)
            return frozenset(node.text() for node in keywords), is_a_statement
    return None
