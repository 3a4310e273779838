"""CSV that a spreadsheet opens as it was meant: text as text, numbers as numbers, and nothing as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from vendorprobe.reports import wording
from vendorprobe.reports.escaping import readable

# Without it, Excel reads UTF-8 in the machine's own code page.
_BYTE_ORDER_MARK = "\ufeff"
# It makes a cell text. An apostrophe would show, and an importer may trim a space.
_ZERO_WIDTH_SPACE = "\u200b"
_FORMULA = tuple("=+-@＝＋－＠")
# Text such as 1.10, 007 or 3/4 would come back as another number, or as a date.
_LOOKS_NUMERIC = re.compile(r"[$(]?[\d.,/: -]*\d[\d.,/: -]*([eE][+-]?\d+)?[%)]?")
_SURVIVES = re.compile(r"0|[1-9]\d{0,14}|\d{4}-\d\d-\d\d")


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(columns)
    writer.writerows([_cell(row[column]) for column in columns] for row in rows)
    return _BYTE_ORDER_MARK + text.getvalue()


def _cell(value: object) -> str | int | float:
    if isinstance(value, bool):
        return wording.value(value)
    if isinstance(value, int | float):
        return value
    text = readable(" ".join(("" if value is None else str(value)).split()))
    is_altered = _LOOKS_NUMERIC.fullmatch(text) and not _SURVIVES.fullmatch(text)
    return _ZERO_WIDTH_SPACE + text if text.startswith(_FORMULA) or is_altered else text
