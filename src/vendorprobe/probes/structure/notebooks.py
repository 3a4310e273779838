"""The Python in a notebook's cell, line for line, without what only IPython understands."""

import re

_OTHER_LANGUAGES = (
    "bash|sh|cmd|sx|system|!|html|js|javascript|latex|markdown|svg|perl|ruby|r|julia|sql|bigquery|cypher"
    r"|script(?!.*python)|(?:write)?file(?!.*\.pyi?\b)"
)
# Any other cell magic may run Python. If what follows it is something else, it does not parse, which makes a bound.
_OTHER_CELL = re.compile(rf"\s*%%(?:{_OTHER_LANGUAGES})(?!\S)", re.I)
# Magics that run the Python in their own line. Any other line for the shell or for IPython holds none.
_OPTION = r"(?:-[nrpfsTDl] +[\w.]+|--?[\w-]+)(?= |$)"
_RUNS_ITS_LINE = re.compile(
    rf"^([ \t]*(?:[\w, ]+= *)?)%%?(?:time|timeit|prun|lprun|mprun|memit|debug|px)\b(?: +{_OPTION})* *", re.M
)
_NOT_PYTHON = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?(?:!(?!=)|%%?[A-Za-z])(?:.*\\\n)*.*|\?.*|[\w.]+\?\??)$", re.M)
# IPython also runs these without their percent sign.
_COMMANDS = "pip|conda|mamba|uv|cd|ls|cat|cp|mv|rm|mkdir|rmdir|env|run|load|(?:re)?load_ext|autoreload|matplotlib"
_BARE_MAGIC = re.compile(rf"""^()(?:{_COMMANDS}) +(?!(?:if|and|or|in|is|not|for)\b|.[= ])[\w.~/"'-][^(\n]*$""", re.M)


def python_in(cell: str) -> str | None:
    """None for a cell in another language."""
    if _OTHER_CELL.match(cell):
        return None
    return _BARE_MAGIC.sub(_passed, _NOT_PYTHON.sub(_passed, _RUNS_ITS_LINE.sub(r"\1", cell)))


def _passed(line: re.Match[str]) -> str:
    return f"{line[1]}pass" + "\n" * line[0].count("\n")
