"""Which format a text is in, and the ways in which a reader sees each."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from vendorprobe.corpora.reading import (
    colours,
    escapes,
    inline,
    mail,
    markdown,
    markup,
    pages,
    signs,
    typesetting,
    unseen,
    wraps,
)
from vendorprobe.corpora.reading.rendition import Lens, Step, joined

# The ending of a text that was taken out of a web page, whose address says little about it.
EXTRACTED = "/"
_SECTION_BYTES = 1 << 15


class Format(NamedTuple):
    """A hit counts if it is in the text as written, or in what any lens shows."""

    lenses: tuple[Lens, ...]
    # Far cheaper than the lenses: forms of the text, in which the letters and digits that they would take out are
    # replaced by \1. None where they take out only what stands between words.
    sketches: Callable[[bytes], tuple[bytes, ...]] | None = None
    # What its lenses may take out of a word. None where `unseen` does not describe all that they do.
    seam: unseen.Seam | None = None
    # What shows that a text may have more to see than its sketches hold.
    sign: str | None = signs.IN_MARKUP


def _sketches_of_markdown(data: bytes) -> tuple[bytes, ...]:
    """Only in markup is everything that looks like a tag sure to be one. Elsewhere a reader may see its letters."""
    return data, markdown.sketch(data)


def _sketches_of_json(data: bytes) -> tuple[bytes, ...]:
    marked, decoded = escapes.sketches(colours.sketch(data), escapes.IN_JSON)
    return marked, markdown.sketch(decoded)


def _sketches_of_yaml(data: bytes) -> tuple[bytes, ...]:
    marked, decoded = escapes.sketches(colours.sketch(data), escapes.IN_YAML)
    return data, marked, markdown.sketch(decoded)


def _sketches_of_mail(data: bytes) -> tuple[bytes, ...]:
    pieces = list(mail.unquoted(data))
    return joined(pieces, b"\1"), markup.sketch(joined(pieces))


def _typeset(step: Step) -> Format:
    return Format((Lens((step,)), *_WRAPS), lambda data: (data, joined(step(data), b"\1")))


_IN_SOURCE = (wraps.comments, wraps.strings, inline.untagged, inline.plain)
_WRAPS = (Lens(_IN_SOURCE[:1]), Lens(_IN_SOURCE[:2]), Lens(_IN_SOURCE))
_PROSE = (markup.rendered, markdown.unindented, markdown.rendered)
# Descriptions and a notebook's cells are Markdown. A fence in one string must not make code of those after it.
_IN_STRINGS = (colours.rendered, markdown.unfenced, *_PROSE)
_JSON, _YAML = (Lens((step,), drops_markup=False) for step in (escapes.json_strings, escapes.yaml_strings))

BINARY = Format((), sign=None)
SOURCE = Format(_WRAPS, seam=unseen.IN_SOURCE, sign=signs.IN_SOURCE)
MARKDOWN = Format((Lens((markdown.rendered,)), Lens(_PROSE), *_WRAPS), _sketches_of_markdown, unseen.IN_MARKUP)
MARKUP = Format((Lens((markup.rendered,)), *_WRAPS), lambda data: (markup.sketch(data),), unseen.IN_MARKUP)
JSON = Format(
    (_JSON, *(Lens((*_JSON.steps, *steps)) for steps in (_IN_SOURCE[:1], _IN_STRINGS, _IN_SOURCE))),
    _sketches_of_json,
    unseen.IN_MARKUP,
    sign=signs.IN_JSON,
)
YAML = Format((_YAML, *_WRAPS, Lens((*_YAML.steps, *_IN_STRINGS))), _sketches_of_yaml, unseen.IN_MARKUP)
COLOURED = Format(
    (*(Lens((colours.rendered, *steps)) for steps in ((), (markdown.rendered,), _PROSE)), *_WRAPS),
    lambda data: _sketches_of_markdown(colours.sketch(data)),
)
MAIL = Format((Lens((mail.unquoted,)), Lens((mail.unquoted, markup.rendered)), *_WRAPS), _sketches_of_mail)
PAGES = Format((*pages.lenses(pages.Hyphens()), *pages.lenses(pages.Hyphens(None))), sign=None)

_ENDINGS = {
    ".md .mdx .markdown .mdown .mkd .mdc .qmd .rmd .rst .adoc .txt readme changelog metadata pkg-info": MARKDOWN,
    ".html .htm .xhtml .xml .svg .rss .atom .vue .svelte .astro .jsx .tsx .njk .hbs .ejs .erb .php": MARKUP,
    ".j2 .jinja .jinja2 .liquid .twig .mustache .cshtml .razor .jsp .aspx .xlf .xliff .resx .xaml .dita": MARKUP,
    ".json .jsonl .ndjson .jsonc .json5 .ipynb .map .har .arb .webmanifest .geojson": JSON,
    ".yaml .yml .toml .cff .properties": YAML,
    ".eml .mbox .mht .mhtml": MAIL,
    ".tex .ltx .bib": _typeset(typesetting.tex),
    ".rtf": _typeset(typesetting.rtf),
    ".1 .3 .5 .7 .8 .man": _typeset(typesetting.roff),
}
_FORMATS = {ending: each for endings, each in _ENDINGS.items() for ending in endings.split()}


@lru_cache(maxsize=1 << 16)
def ending_of(path: str) -> str:
    """All of a file's name that its reading depends on: its suffix or, if it has none, the name. In lower case."""
    name = path.rpartition("/")[2].lower()
    stem, dot, suffix = name.rpartition(".")
    if suffix in ("gz", "bz2", "xz") and dot:
        return f"{ending_of(stem)}.{suffix}"
    return dot + suffix


def format_of(data: bytes, ending: str) -> Format:
    if ending != EXTRACTED:
        named = _FORMATS.get(ending, SOURCE)
        return COLOURED if (named is SOURCE or named is MARKDOWN) and colours.has_codes(data) else named
    if data.endswith(b"\f"):
        return PAGES
    return JSON if data[:100].lstrip().startswith((b"{", b'["', b"[{", b"[\n")) or b'\\"' in data else MARKDOWN


def cuts(data: bytes, kind: Format) -> list[int]:
    """Where a text falls into sections that read the same by themselves. One hit then needs only its own rendered."""
    found, position = [], 0
    while kind is JSON and (between := escapes.BETWEEN_STRINGS.search(data, position + _SECTION_BYTES, len(data) - 1)):
        found.append(position := between.end())
    return found


def may_cross_sections(text: str) -> bool:
    return "," in text
