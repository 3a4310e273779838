"""A term, and the expressions over UTF-8 bytes that match each way to spell it."""

import re
import string
import unicodedata
from functools import lru_cache
from typing import Any, NamedTuple

from vendorprobe.audit.separators import SEPARATOR
from vendorprobe.corpora.reading import wraps

# In UTF-8: hyphen, underscore, soft hyphen, the dashes U+2010 to U+2015, minus; then all that str.isspace accepts.
_DASH = r"[-_]|\xc2\xad|\xe2\x80[\x90-\x95]|\xe2\x88\x92"
_SPACE = r"[\t-\r\x1c- ]|\xc2[\x85\xa0]|\xe1\x9a\x80|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80"
_JOINT = rf"(?:{_DASH}|(?:{_SPACE})+|-\n[\t ]*)?"
NOT_ALPHANUMERIC = bytes(byte for byte in range(256) if not bytes([byte]).isalnum())
# A sketch has lost every comma and full stop that is part of the markup. Any that it still has is seen.
MAY_BE_UNSEEN = NOT_ALPHANUMERIC.translate(None, b",.")
# Most corpora of an audit are searched for the same terms.
_TERMS_KEPT = 2_000
_STRAIGHT = {"‘": "'", "’": "'", "“": '"', "”": '"'}


class Term(NamedTuple):
    """Something to count, with the options that it is matched under."""

    text: str
    whole_word: bool = False
    case_sensitive: bool = False
    regex: bool = False

    def words(self) -> list[str]:
        """The runs between separators; an empty one for each extra separator between two others."""
        return SEPARATOR.sub(" ", unicodedata.normalize("NFC", self.text)).strip().split(" ")

    def specimens(self) -> list[str]:
        """Spellings that this term must find."""
        words = self.words()
        spellings = [joint.join(words) for joint in ("-", "_", " ", "")]
        if not self.case_sensitive:
            spellings += ["".join(c.upper() if len(c.upper()) == 1 else c for c in spellings[0])]
        return list(dict.fromkeys(spellings))

    def for_git_log(self) -> str:
        """As near as a POSIX extended expression comes."""
        return "[-_ ]?".join(re.sub(r"[][\\.^$*+?(){}|]", r"\\\g<0>", word) for word in self.words())

    def for_grep(self) -> str:
        """As near as a line-by-line `grep -P` comes."""
        pattern = self.text if self.regex else r"(?:[-_]|\s+)?".join(map(re.escape, self.words()))
        return f"(?<![[:alnum:]])(?:{pattern})(?![[:alnum:]])" if self.whole_word else pattern


@lru_cache(maxsize=_TERMS_KEPT)
def exact(term: Term) -> str:
    return _JOINT.join("".join(_letter(char, term.case_sensitive) for char in word) for word in term.words())


@lru_cache(maxsize=_TERMS_KEPT)
def loose(term: Term) -> str:
    """Its runs of letters and digits, with anything between them that `wraps` may take out. Empty if it has but one.

    It is for a scanner that knows the case of ASCII letters.
    """
    text = unicodedata.normalize("NFC", term.text)
    runs = re.findall(r"[^\W_]+", text)
    spelled = ["".join(_letter(char, term.case_sensitive or char.isascii()) for char in run) for run in runs]
    never = "".join(f"\\x{ord(char):02x}" for char in string.punctuation if char not in f"_{wraps.TAKEN_OUT}{text}")
    between = rf"""(?:[^0-9A-Za-z{never}]|\\[nrt]|[fr$]["']|["' ]\.)*"""
    return between.join(spelled) if len(runs) > 1 else ""


@lru_cache(maxsize=_TERMS_KEPT)
def ascii_runs(term: Term) -> tuple[str, ...]:
    """Of letters and digits, in lower case."""
    return tuple(run.lower() for run in re.findall("[0-9A-Za-z]+", unicodedata.normalize("NFC", term.text)))


@lru_cache(maxsize=_TERMS_KEPT)
def skeleton(term: Term) -> str:
    """An expression for what is left of it once all that `MAY_BE_UNSEEN` is taken out. Empty if that has no letter."""
    left = unicodedata.normalize("NFC", term.text).encode(errors="replace").translate(None, MAY_BE_UNSEEN)
    return re.escape(left.decode()) if ascii_runs(term) else ""


@lru_cache(maxsize=_TERMS_KEPT)
def compiled(expression: str, *, longest: bool = False) -> Any:
    """For RE2, which matches in linear time."""
    import re2

    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # one byte is one character
    options.log_errors = False
    options.longest_match = longest
    return re2.compile(expression.encode(), options)


def _letter(char: str, case_sensitive: bool) -> str:
    """Matching bytes copes with invalid UTF-8 but knows no case, so a letter is spelled out in every form."""
    if char.isascii() and char.isalpha() and not case_sensitive:
        return f"[{char.lower()}{char.upper()}]"
    forms = {char}
    if not char.isascii():
        if not case_sensitive:
            forms |= {case for case in (char.lower(), char.upper(), char.upper().lower()) if len(case) == 1}
        if "σ" in forms and not case_sensitive:
            forms.add("ς")
        forms |= {unicodedata.normalize("NFD", form) for form in forms}
    elif char in "'\"":
        forms |= set("‘’" if char == "'" else "“”")
    forms |= set(_STRAIGHT.get(char, ""))
    spelled = ["".join(f"\\x{byte:02x}" for byte in form.encode()) for form in sorted(forms)]
    return spelled[0] if len(spelled) == 1 else f"(?:{'|'.join(spelled)})"
