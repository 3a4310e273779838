"""A LaTeX article as plain text with ordinary quotation marks, line for line."""

import re

from vendorprobe.cli.authoring.blocks import END, START

_NOT_PROSE = re.compile(
    r"\\begin\{(verbatim|lstlisting|minted|comment)\*?\}.*?(?:\\end\{\1\*?\}|\Z)|\\verb\*?([^\w\s])[^\n]*?\2"
    r"|(?<!\\)%[^\n]*|\\(?:cite\w*|label|ref|url|index)(?:\[[^\]\n]*\])*\{[^{}]*\}|\\href\{[^{}]*\}",
    re.S,
)
_BLOCK = re.compile(r"\\begin\{(quote|quotation|displayquote)\}((?:(?!\\begin\{\1).)*?)\\end\{\1\}", re.S)
_QUOTING = re.compile(r"\\(?:enquote|textquote|blockquote|say)\*?(?:\[[^\]\n]*\])*\{((?:[^{}]|\{[^{}]*\})*+)\}")
_ACCENT = re.compile(r"""\\(["'`^~])\{?([A-Za-z])\}?""")
_COMBINING = dict(zip("\"'`^~", "\u0308\u0301\u0300\u0302\u0303", strict=True))
_SPELLED = {"``": "“", "''": "”", '"`': "„", "\"'": "“", "`": "‘", "---": "—", "--": "–", "~": " ", r"\\": " "}
_SPELLED |= {r"\ldots": "…", r"\dots": "…", r"\textellipsis": "…", r"\glqq": "„", r"\grqq": "“", r"\ ": " "}
_SPELLED |= {r"\og": "«", r"\fg": "»", r"\textquotedblleft": "“", r"\textquotedblright": "”"}
_TOKEN = re.compile(r"""``|''|"[`']|`|---?|~|\\[A-Za-z]+\*?|\\.|[{}]""")


def prose(source: str) -> str:
    text = _NOT_PROSE.sub(lambda found: "\n" * found[0].count("\n"), source)
    text = _BLOCK.sub(rf"{START}\2{END}", text)
    text = _ACCENT.sub(lambda found: found[2] + _COMBINING[found[1]], _QUOTING.sub(r"“\1”", text))
    return _TOKEN.sub(_seen, text)


def _seen(token: re.Match[str]) -> str:
    is_escape = token[0][0] == "\\" and token[0][1] in "%&$#_{}"
    return token[0][1] if is_escape else _SPELLED.get(token[0], "")
