"""The scripts in which one word ends and the next starts with nothing between them."""

import re

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han, which are written without spaces.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u2e80-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
# Korean has spaces, but joins its particles to a foreign word.
_HANGUL = "\uac00-\ud7a3"
# For a character class.
JOINING = _UNSPACED + _HANGUL
_EDGE = f"[{_UNSPACED}]|[0-9A-Za-z][{_HANGUL}]"


def may_part_words(before: str, after: str) -> bool:
    """Whether a word may end between these two characters, though both are letters."""
    both = before + after
    return not both.isascii() and re.search(_EDGE, both) is not None
