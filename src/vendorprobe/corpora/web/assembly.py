"""Puts a page together as its reader sees it: its own text, its frames, its unmounted tabs and its other forms."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from vendorprobe import limits
from vendorprobe.corpora.http.exchange import Exchange
from vendorprobe.corpora.web import html
from vendorprobe.corpora.web.fetcher import Fetcher, Page
from vendorprobe.corpora.web.outline import Outline, html_outline, outline_of
from vendorprobe.corpora.web.repeats import Repeats
from vendorprobe.corpora.web.spool import Spool
from vendorprobe.corpora.web.text import decode, is_binary
from vendorprobe.errors import Unavailable

RENDER = "Set `render = true`, or name its Markdown twin (often the same address with .md)."
# In a Markdown form, a component that stands for text which only the page has.
UNEXPANDED = re.compile(r"^\s*<(?!Icon|Image|Img|Br)[A-Z]\w*(\s[^<>]*)?/>\s*$", re.M)


class Cut(NamedTuple):
    """Which of a page's text is read."""

    extract: Literal["all", "main"]
    select: str | None


class Shell(Unavailable):
    def __init__(self, url: str, *, rendered: bool) -> None:
        advice = "Check what it shows in a browser." if rendered else RENDER
        when = "even in a browser" if rendered else "until JavaScript has run"
        super().__init__("control-failed", f"{url} has no text of its own {when}. {advice}")


class Part(NamedTuple):
    """A stretch of a page's text, and the reply that it came from."""

    reply: Exchange
    text: str


@dataclass
class Whole:
    """A page's parts, none of which repeats an earlier one, and what may be missing from them."""

    parts: list[Part] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    # Those of its doubts that a Markdown form of the page would settle.
    unmounted: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    version_lists: set[str] = field(default_factory=set)
    frames: int = 0

    @property
    def text(self) -> str:
        return "\n\n".join(part.text for part in self.parts)

    @property
    def digest(self) -> str:
        """For a page of one part, that of its body."""
        bodies = dict.fromkeys(part.reply.body for part in self.parts)
        return hashlib.sha256(b"".join(bodies)).hexdigest()

    def add(self, reply: Exchange, text: str) -> bool:
        """Whether it said anything new."""
        if self.parts:
            repeats = Repeats(text, is_markdown=not reply.is_html)
            for part in self.parts:
                repeats.strike(part.text, is_markdown=not part.reply.is_html)
            text = re.sub(r"\n{3,}", "\n\n", repeats.rest()).strip()
        if text:
            self.parts.append(Part(reply, text))
        return bool(text)


class Assembler:
    """`admit` raises for an address that may not be read."""

    def __init__(self, fetcher: Fetcher, texts: Spool, admit: Callable[[str], None] = lambda url: None) -> None:
        self._fetcher, self._texts, self._admit = fetcher, texts, admit
        # Pages that have nothing but their own text, so that they are outlined only once.
        self._plain: set[str] = set()

    def outline(self, reply: Exchange) -> Outline:
        return Outline() if self._fetcher.is_early else outline_of(reply, rendered=self._fetcher.renders)

    def whole(self, forms: Sequence[Page], cut: Cut, links: list[str] | None = None) -> Whole:
        """Raises if no form has text. `links` is given those of every form, even then."""
        whole, errors = Whole(links=[] if links is None else links), []
        if cut.select:
            forms = [page for page in forms if page.reply.is_html] or forms
        for page in forms:
            try:
                self._add_page(whole, page, cut, wants_links=links is not None)
            except Unavailable as error:
                errors.append(error)
                (whole.unmounted if isinstance(error, Shell) else whole.doubts).append(error.advice)
        if not whole.parts:
            raise errors[0]
        plain_forms = {form.reply.url for form in forms if not form.reply.is_html}
        twins = [part.text for part in whole.parts if part.reply.url in plain_forms]
        if not twins or any(map(UNEXPANDED.search, twins)):
            whole.doubts += whole.unmounted
        return whole

    def _add_page(self, whole: Whole, page: Page, cut: Cut, *, wants_links: bool) -> None:
        reply, before = page.reply, len(whole.parts)
        outline = Outline() if page.asked in self._plain and not wants_links else self.outline(reply)
        if outline.is_plain:
            self._plain.add(page.asked)
        whole.links += outline.links
        whole.version_lists.update(filter(None, [outline.versions]))
        if cut.select and not outline.is_plain:
            outline = self._narrowed(outline, reply, cut.select)
        error = None if outline.is_shell else self._add_text(whole, reply, cut)
        frames = list(outline.frames)
        for state in page.states:
            self._add_text(whole, state, cut)
            later = self.outline(state)
            whole.links += later.links
            frames += (self._narrowed(later, state, cut.select) if cut.select else later).frames
        for markup in outline.inline_frames:
            whole.add(reply, html.body(markup).text)
        for url in dict.fromkeys(frames):
            self._add_frame(whole, page, url)
        has_shipped = bool(outline.shipped) and whole.add(reply, outline.shipped)
        whole.doubts += [page.doubt] if page.doubt else []
        is_lacking = outline.waits or bool(outline.folded and not (has_shipped and outline.ships_folded))
        if is_lacking and not (outline.twin and not cut.select and self._add_twin(whole, outline.twin, cut)):
            whole.unmounted.append(self._lack(reply.url, outline))
        if len(whole.parts) == before and (outline.is_shell or error):
            if error and error.reason == "control-failed" and reply.is_html:
                error = None  # a blank page is a shell too
            raise error or Shell(reply.url, rendered=self._fetcher.renders)

    def _add_text(self, whole: Whole, reply: Exchange, cut: Cut) -> Unavailable | None:
        try:
            content, doubt = self._texts.text_of(reply, cut.extract, cut.select)
        except Unavailable as error:
            return error
        whole.add(reply, content)
        whole.doubts += [doubt] if doubt else []
        return None

    def _narrowed(self, outline: Outline, reply: Exchange, select: str) -> Outline:
        """Only the frames and tabs within the selection matter. The script tag stands for the page's own."""
        markup = html.selected(decode(reply).content, select)
        within = html_outline(reply.url, f"<main>{markup}</main><script></script>", rendered=self._fetcher.renders)
        return replace(
            outline,
            frames=within.frames,
            inline_frames=within.inline_frames,
            waits=outline.waits and within.waits,
            is_shell=outline.is_shell and within.waits,
            folded=within.folded,
            shipped=outline.shipped if within.folded else "",
        )

    def _add_frame(self, whole: Whole, page: Page, url: str) -> None:
        if any(part.reply.url == url for part in whole.parts):
            return
        whole.frames += 1
        try:
            if whole.frames > limits.PAGE_FRAMES:
                raise Unavailable("too-large", f"It has more than {limits.PAGE_FRAMES} frames. Name them as pages.")
            frame = self._open(url)
            if frame.has_moved and self.outline(frame.reply).asks_password:
                raise Unavailable("blocked", f"{url} leads to a login. Give the corpus `headers`.")
            if not is_binary(frame.reply):
                self._add_page(whole, frame, Cut("all", None), wants_links=True)
        except Unavailable as error:
            whole.doubts.append(f"A frame of {page.reply.url} was not read. {error.advice}")

    def _add_twin(self, whole: Whole, url: str, cut: Cut) -> bool:
        """Whether the Markdown form that a page names stands in for what its scripts would show."""
        try:
            twin = self._open(url)
        except Unavailable:
            return False
        if twin.reply.is_html or twin.has_moved or self._add_text(whole, twin.reply, cut):
            return False
        return not UNEXPANDED.search(decode(twin.reply).content)

    def _open(self, url: str) -> Page:
        self._admit(url)
        page = self._fetcher.open(url)
        page.reply.require_page()
        return page

    def _lack(self, url: str, outline: Outline) -> str:
        if self._fetcher.renders:
            return f"{url} was still loading in the browser. Check what it shows there."
        if outline.waits:
            return f"A part of {url} waits for JavaScript. {RENDER}"
        return f"{url} has tabs or sections whose text only JavaScript shows. {RENDER}"
