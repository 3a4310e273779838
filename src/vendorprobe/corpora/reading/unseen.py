"""What a rendering may take out from between two words, or from within one.

The expressions are over bytes, for RE2 or a scanner. They ignore case, and may match too much.
"""

from typing import NamedTuple

from vendorprobe.corpora.reading import inline, wraps

# In a gap or a hint, a tag may reach too far. In a seam it must end where it does, since the next letter is looked at.
_ANY_TAG = r"<(?:[^<]|<[?%])*>"
_TAG = r"""<!--[^<]*?-->|<(?:=>|"(?:[^<"]|<[?%])*"|'(?:[^<']|<[?%])*'|<[?%][^<>]*>|[^<>"'])*>"""
_INLINE_TAG = rf"<\\?/?(?:{inline.TAG_NAMES})(?:\s[^<>]*|/)?>"
_TAG_IN_ENTITIES = "&lt;(?:[^&<]|&[^l]|&l[^t])*?&gt;"
_TAG_IN_ESCAPES = r"\\(?:u00|x)3c(?:[^<\\]|\\[^ux]|\\(?:u00|x)2)*\\(?:u00|x)3e"
_TARGET = r"\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\[\]]*\]"
_WEB_TARGET = r"\]\(http[^()]*\)"
_COLOUR = r"(?:\x1b|\\+(?:e|033|x1b|u001b))\[[0-9;:]*[mk]"
SPLIT_STRING = rf"{wraps.GOES_ON}|\\\n[ \t]*"
_INVISIBLE = "|".join(
    (
        inline.INVISIBLE,
        r"\\(?:u00ad|xad|u200b|u2060)",
        r"&(?:shy|zerow|nobreak|negative|#x?0*(?:173|ad|8203|200b|8288|2060|65279|feff))\w*;",
    )
)

_BETWEEN_WORDS = (
    "[^0-9a-z]",
    *(_ANY_TAG, _TAG_IN_ENTITIES, _TAG_IN_ESCAPES, _TARGET, _COLOUR),
    r"&#?\w+;",  # an entity
    r"\\[ux]\{?[0-9a-f]+|\\[a-z0]|%20",  # an escape
    r"""[fr]["']""",  # a string's prefix
    r"\[\^\w+\]",  # a footnote's mark
    r":[a-z:]+:`|\{@[a-z]+ ",  # reStructuredText and Javadoc
)
# All that may stand between two words which a reader sees side by side.
GAP = f"(?:{'|'.join(_BETWEEN_WORDS)})*"
# For `re`, a gap that opens no markup, and so ends at the first letter. Most do, and RE2 is slow to call.
PLAIN_GAP = rb"""[^0-9A-Za-z<\]&\\%@^\x1b]*+(?<!:)(?![fr]["'])(?=[0-9A-Za-z])"""
# No gap starts with one of these, even after a space, unless a reader sees it.
NEVER_FIRST = "(),.="

# What may stand for a letter, a digit, or a character of markup.
ENCODED = "|".join(
    (
        r"&#0*(?:4[89]|[5-9]\d|1[0-2]\d)|&#x0*[3-7]|\\(?:u00|x|u000000)[2-7]",
        rf"{inline.LIGATURE}|\\ufb0[0-4]|&f[a-z]+lig|&#6425|&#xfb0",
    )
)


class Seam(NamedTuple):
    """What may stand between two letters which a reader sees as part of one word."""

    expression: str
    # A text with a seam has one of these, or of the `RARE_HINTS`. A scanner is quick with each, but not with two.
    hints: tuple[str, ...]


# In a hint, this stands for the letters and digits that are looked for.
LETTERS = "LETTERS"
_LETTER = f"[{LETTERS}]"
# How a rare seam, or what is encoded, starts or ends. Plain words cost a scanner next to nothing.
RARE_HINTS = (
    *("&#", "lig;", "&shy", "&zerow", "&nobreak", "&negative", "@code ", "@link"),
    *(r"\xef\xac", r"\xc2\xad", r"\xe2\x80\x8b", r"\xe2\x81\xa0", r"\x1b\["),
    *(rf"\\{escape}{digit}" for escape in ("u00", "x", "u000000") for digit in "234567"),
    *(rf"\\{escape}" for escape in ("ufb0", "u00ad", "xad", "u200b", "u2060")),
    *(rf"\\{escape}\[" for escape in ("e", "033", "x1b", "u001b")),
    *(f"{_WEB_TARGET}{_LETTER}", f"&gt;{_LETTER}"),
)

_IN_ANY_TEXT = "|".join((SPLIT_STRING, _INVISIBLE, _COLOUR, _TAG_IN_ENTITIES, _WEB_TARGET))
IN_SOURCE = Seam(
    f"(?:{_IN_ANY_TEXT}|[`}}]|{_INLINE_TAG})+",
    (f"{_LETTER}(?:(?:{SPLIT_STRING}|<[^<>]*>)+|``?){_LETTER}",),
)

_IN_PROSE = f"[*~`]|{_ANY_TAG}|{_TARGET}"
_LINK = r"\[[^\[\]]*\][(\[]"
IN_MARKUP = Seam(
    rf"(?:_*(?:{_IN_ANY_TEXT}|[*~`]|{_TAG}|{_TARGET}|!?\[))+_*",
    (
        rf"[{LETTERS}*_~`>)\]](?:{SPLIT_STRING})+[{LETTERS}*_~`<\[]",
        rf"[^\\][{LETTERS}_!](?:(?:{_IN_PROSE})(?:[_\[]|{_IN_PROSE})*{_LETTER}|{_LINK})",
    ),
)
