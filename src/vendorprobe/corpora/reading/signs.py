"""What shows, without rendering a text, that `wraps` and `inline` may take letters out of it or mend a word.

The expressions are over bytes, for RE2, and may match too much.
"""

import re

from vendorprobe.corpora.reading import escapes, inline, unseen, wraps
from vendorprobe.corpora.reading.rendition import joined

_ODD_CHARACTERS = rf"{inline.INVISIBLE}|{inline.LIGATURE}|\\ufb0[0-4]"

_IN_ANY_TEXT = "|".join(
    (
        rf"\S(?:{unseen.SPLIT_STRING})\S",
        _ODD_CHARACTERS,
        rf"{inline.WIDE}[\x80-\xbf]{{2}}\n",
        r":[a-z]{2,20}:`|>`_|\{@[cl]",  # reStructuredText and Javadoc
        r"\[\^\w+\]",  # a footnote's mark
        r"""&lt;/?[a-z]|["'/]<[?%]|><tspan""",  # tags that `markup` reads otherwise
        "%20",
    )
)
_ESCAPE = r"\\(?:u[0-9a-fA-F{]{3}|x[0-9a-fA-F]{2}|U000|033\[|e\[|/[a-z]+>)"
# A term's loose expression finds it across these, unless there is markup beside them.
_LINE_ESCAPE, _STRING_PREFIX = r"\\[nrt]", r"""\n[ \t+]*[fr]["']"""

IN_SOURCE = rf"{_IN_ANY_TEXT}|{_ESCAPE}|</?(?:{inline.TAG_NAMES})[\s/>]|&#?\w{{2,8}};|\]\(http"
IN_MARKUP = f"{_IN_ANY_TEXT}|{_ESCAPE}|{_LINE_ESCAPE}|{_STRING_PREFIX}"
# JSON's sketches know its own escapes, but not those within them.
IN_JSON = rf"{_IN_ANY_TEXT}|\\{_ESCAPE}|{_STRING_PREFIX}"

_ESCAPED_LIGATURE = re.compile(rb"\\ufb0[0-4]")


def sketches(data: bytes, *, is_json: bool) -> set[bytes]:
    """Through `wraps` and `inline`. They are dear, so they are only for a text that has a sign."""
    if is_json:
        # A string in it may be code, or JSON again. Text that was taken from a PDF has ligatures.
        data = _ESCAPED_LIGATURE.sub(lambda found: escapes.source_character(found[0]), data.replace(b"\\\\", b"\\"))
    marked, decoded = wraps.sketches(data)
    return {marked, joined(inline.untagged(decoded), b"\1")}
