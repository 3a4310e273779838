"""The paragraphs of an article in Markdown or HTML. Marks inside code are hidden, so that they open no quotation."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it.token import Token

from vendorprobe.cli.authoring import front_matter
from vendorprobe.cli.authoring.blocks import CITE, CITE_END, END, START
from vendorprobe.cli.authoring.quotations import MARKS, Paragraph
from vendorprobe.corpora.web import html
from vendorprobe.probes.text import dialects

# Private-use characters stand in for the marks in code.
_HIDE = {ord(mark): 0xF0000 + index for index, mark in enumerate(MARKS)}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}
# Keeps a footnote's letter from making an apostrophe of the mark before it. Normalising takes it out again.
_APART = "\u2060"
_INLINE_TAGS = {"<br": " ", "<q": "“", "</q": "”", "<sup": _APART, "<blockquote": START, "</blockquote": END}
_INLINE_TAGS |= {"<cite": CITE, "</cite": CITE_END}
_BLOCKQUOTE = re.compile(r"<(/?)blockquote\b[^<>]*>", re.I)
_FOOTNOTE_MARK = re.compile(r"\[\^[^\[\]\s]+\]")
# An admonition or a tab, with its title.
_ADMONITION = re.compile(r'(?:!!!|\?\?\?|===)\+? [\w -]*(?:"(.*)")?')
_QUOTING_ADMONITION = re.compile(r"(?:!!!|\?\?\?)\+? +(?:quote|cite)\b")
# The author's own aside, in the syntax of a block quotation.
_ALERT = re.compile(r"\[!(?!quote|cite)\w+\]", re.I)
_QUOTING_ALERT = re.compile(r"\A\[!(?:quote|cite)\][+-]?\s*", re.I)


def with_marks(text: str) -> str:
    return text.translate(_SHOW)


def of_markdown(content: str, *, is_mdx: bool) -> Iterator[Paragraph]:
    strings, body = front_matter.split(content)
    yield from strings
    yield from _blocks(dialects.with_footnotes_as_prose(body), 1, indents_code=not is_mdx)


def _blocks(content: str, first_line: int, *, indents_code: bool) -> Iterator[Paragraph]:
    tokens = dialects.parser(indents_code=indents_code).enable("table").parse(content)
    quoting: list[bool] = []
    previous = ""
    for index, token in enumerate(tokens):
        line = first_line + (token.map[0] if token.map else 0)
        found: list[Paragraph] = []
        if token.type == "blockquote_open":
            quoting.append(not any(_ALERT.match(each.content) for each in tokens[index + 1 : index + 3]))
        elif token.type == "blockquote_close":
            quoting.pop()
        elif token.type == "html_block":
            # A block quotation may close in a later block, so its tags are not left to the parser.
            markup = _BLOCKQUOTE.sub(lambda tag: f"<p>{END if tag[1] else START}</p>", token.content)
            found = [replace(paragraph, line=line) for paragraph in of_html(markup)]
        elif token.type == "inline":
            found = [replace(paragraph, line=line) for paragraph in _prose(token)]
        elif token.type == "code_block" and dialects.has_indented_body(previous):
            found = list(_blocks(token.content, line, indents_code=False))
        is_quoted = any(quoting) or (token.type == "code_block" and bool(_QUOTING_ADMONITION.match(previous)))
        yield from (replace(paragraph, quoted=paragraph.quoted or is_quoted) for paragraph in found)
        previous = "" if token.type == "fence" else token.content or previous


def _prose(token: Token) -> list[Paragraph]:
    """The body of an admonition may start in the line after its title."""
    text = _QUOTING_ALERT.sub("", "".join(map(_inline, token.children or ())))
    if not (head := _ADMONITION.match(text)):
        return [Paragraph(text)]
    return [Paragraph(head[1] or ""), Paragraph(text[head.end() :], quoted=bool(_QUOTING_ADMONITION.match(text)))]


def _inline(token: Token) -> str:
    if token.type == "code_inline":
        return token.content.translate(_HIDE)
    if token.type == "html_inline":
        return _INLINE_TAGS.get(re.split(r"[\s>]|(?<=\w)/", token.content.lower())[0], "")
    return {"softbreak": "\n", "hardbreak": "\n", "image": ""}.get(token.type, _FOOTNOTE_MARK.sub("", token.content))


def of_html(markup: str) -> Iterator[Paragraph]:
    from bs4 import BeautifulSoup

    html.body(markup)  # refuses what nests too deep
    soup = BeautifulSoup(markup, "lxml", huge_tree=True)
    for element in soup.select("pre, nav"):
        element.clear()
    for element in soup.select("br"):
        element.replace_with(" ")
    for element in soup.select("code, kbd, samp"):
        element.string = element.get_text().translate(_HIDE)
    for selector, before, after in (
        ("q", "“", "”"),
        ("sup", _APART, ""),
        ("cite", CITE, CITE_END),
        ("blockquote", START, END),
        ("blockquote > footer", END, START),
    ):
        for element in soup.select(selector):
            element.insert(0, before)
            element.append(after)
    lines = html.body(str(soup)).text.split("\n")
    # A page's title mostly repeats its headline.
    titles = (title.get_text() for title in soup.select("head > title"))
    return map(Paragraph, [*(title for title in titles if title not in lines), *lines])
