"""Which format a text is in, and the ways in which a reader sees each."""

from collections.abc import Callable
from typing import NamedTuple

from vendorprobe.corpora.reading import escapes, markdown, markup, pages, typesetting, wraps
from vendorprobe.corpora.reading.rendition import Lens, Step

# The ending of a text that was taken out of a web page, whose address says little about it.
EXTRACTED = "/"


class Format(NamedTuple):
    """A hit counts if it is in the text as written, or in what any lens shows."""

    lenses: tuple[Lens, ...]
    # Far cheaper than the lenses: the text with the letters and digits that they would take out replaced by \1.
    # None where they take out only what stands between words.
    sketch: Callable[[bytes], bytes] | None = None


def _sketch_of_markdown_in_strings(data: bytes) -> bytes:
    return markdown.sketch(escapes.sketch(data))


def _typeset(step: Step) -> Format:
    return Format((Lens((step,)), *_WRAPS), lambda data: b"\1".join(text for _, text in step(data)))


_WRAPS = (Lens((wraps.comments,)), Lens((wraps.comments, wraps.strings)))
_PROSE = (markup.rendered, markdown.unindented, markdown.rendered)
_JSON, _YAML = (Lens((step,), drops_markup=False) for step in (escapes.json_strings, escapes.yaml_strings))

BINARY = Format(())
SOURCE = Format(_WRAPS)
MARKDOWN = Format((Lens((markdown.rendered,)), Lens(_PROSE), *_WRAPS), markdown.sketch)
MARKUP = Format((Lens((markup.rendered,)), *_WRAPS), markup.sketch)
# Descriptions and a notebook's cells are Markdown.
JSON = Format(
    (_JSON, Lens((*_JSON.steps, wraps.comments)), Lens((*_JSON.steps, *_PROSE))), _sketch_of_markdown_in_strings
)
YAML = Format((_YAML, *_WRAPS, Lens((*_YAML.steps, *_PROSE))), _sketch_of_markdown_in_strings)
PAGES = Format((*pages.lenses(pages.Hyphens()), *pages.lenses(pages.Hyphens(None))))

_ENDINGS = {
    ".md .mdx .markdown .mdown .mkd .mdc .qmd .rmd .rst .adoc .txt readme changelog metadata pkg-info": MARKDOWN,
    ".html .htm .xhtml .xml .svg .rss .atom .vue .svelte .astro .jsx .tsx .njk .hbs .ejs .erb .php": MARKUP,
    ".json .jsonl .ndjson .jsonc .json5 .ipynb .map .har .arb .webmanifest": JSON,
    ".yaml .yml .toml .cff .properties": YAML,
    ".tex .ltx .bib": _typeset(typesetting.tex),
    ".rtf": _typeset(typesetting.rtf),
    ".1 .3 .5 .7 .8 .man": _typeset(typesetting.roff),
}
_FORMATS = {ending: each for endings, each in _ENDINGS.items() for ending in endings.split()}


def ending_of(path: str) -> str:
    """All of a file's name that its reading depends on: its suffix or, if it has none, the name. In lower case."""
    name = path.rpartition("/")[2].lower()
    stem, dot, suffix = name.rpartition(".")
    if suffix in ("gz", "bz2", "xz") and dot:
        return f"{ending_of(stem)}.{suffix}"
    return dot + suffix


def format_of(data: bytes, ending: str) -> Format:
    if ending != EXTRACTED:
        return _FORMATS.get(ending, SOURCE)
    if data.endswith(b"\f"):
        return PAGES
    return JSON if data[:100].lstrip().startswith((b"{", b'["', b"[{", b"[\n")) or b'\\"' in data else MARKDOWN
