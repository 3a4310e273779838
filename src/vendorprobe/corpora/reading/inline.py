"""The markup that prose has in any file: in a comment, a docstring, a string, a template or reStructuredText.

It stands among code here, so only what can hardly be code is taken out.
"""

import re
import unicodedata
from collections.abc import Iterator

from vendorprobe.corpora.reading import markup
from vendorprobe.corpora.reading.rendition import Edit, Piece, edited

TAG_NAMES = "a|b|i|u|em|strong|code|span|tspan|mark|small|sub|sup|tt|kbd|abbr|br"
INVISIBLE = r"\xc2\xad|\xe2\x80\x8b|\xe2\x81\xa0"
LIGATURE = r"\xef\xac[\x80-\x84]"
# The first byte of a Chinese or Japanese character. Between two of those, the end of a line is no space.
WIDE = r"[\xe3-\xe9\xef]"

# Each form starts with a plain character, which makes the search several times quicker. A group is the text that stays.
_WITH_LETTERS = (
    r":[a-z:]{2,20}:`~?([^`<]{1,200}?)(?:\s?<[^`>]{1,200}+>)?`",  # a role
    r"`(?=[^`<]{1,200}+<)([^`<]+?)\s?<[^`>]{1,500}+>`__?",
    r"\{@(?:code|link|linkplain|literal) #?([^{}]{1,200}+)\}",
    r"\[([^\[\]]{1,200}+)\]\(https?:[^()\s]{1,500}+\)",
    r"\[(?<=[\w.,]\[)\^\w{1,20}+\]",  # a footnote's mark
    rf"</?(?:{TAG_NAMES})(?:\s(?:=>|[^<>]|<[?%][^<>]{{0,200}}+>){{0,500}}+|/)?>",
    rf"&lt;/?(?:{TAG_NAMES})(?:\s[^<>]{{0,500}}?|/)?&gt;",
    r"&#?\w{1,32};",
    LIGATURE,
)
_WITHOUT_LETTERS = (
    r"\*(?<![\w*]\*)\*?+(?=\w)([^*]{1,200}+)(?<=\S)\*\*?+(?![\w*])",
    r"`(?<![\w`]`)`?+([^`\n]{1,200}+)``?+",
    rf"\n(?<={WIDE}..\n)[ \t]*+(?={WIDE})",
    INVISIBLE,
)
_LETTERED, _UNLETTERED = (re.compile("|".join(forms).encode()) for forms in (_WITH_LETTERS, _WITHOUT_LETTERS))


def untagged(data: bytes) -> Iterator[Piece]:
    """Without tags, roles and links' targets, and with entities and ligatures spelled out."""
    return edited(data, _edits(data, _LETTERED))


def plain(data: bytes) -> Iterator[Piece]:
    """Without emphasis, backticks and what breaks a word unseen."""
    return edited(data, _edits(data, _UNLETTERED))


def _edits(data: bytes, forms: re.Pattern[bytes]) -> Iterator[Edit]:
    for found in forms.finditer(data):
        if group := found.lastindex:
            yield found.start(), found.start(group), b""
            yield found.end(group), found.end(), b""
        else:
            yield *found.span(), _seen(found[0])


def _seen(written: bytes) -> bytes:
    if written.startswith((b"<br", b"&lt;br")):
        return b"\n"
    if written.startswith(b"\xef"):
        return unicodedata.normalize("NFKC", written.decode()).encode()
    is_entity = written.startswith(b"&") and written.count(b";") == 1
    return markup.unescaped(written) if is_entity else b""
