"""The `trace` claim: its keys, and how the tracer's answer is held to the one rule."""

from collections.abc import Generator, Iterator
from importlib.metadata import version
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ConfigDict, Field, ValidationInfo

from vendorprobe.audit.effects import BUILT_IN_EFFECTS
from vendorprobe.audit.expect import Shape
from vendorprobe.audit.fields import Defined, Distinct, OneOrMore, Table, Text
from vendorprobe.corpora.evidence import Doubt, Hit
from vendorprobe.corpora.unread import Unread
from vendorprobe.errors import Unavailable, suggest
from vendorprobe.probes.documents import ScopedClaim, Search
from vendorprobe.probes.inquiry import Inquiry, OpenCorpus
from vendorprobe.probes.interface import Steps
from vendorprobe.probes.measurement import Finding
from vendorprobe.probes.scan.coverage import Account, account
from vendorprobe.probes.trace import telling
from vendorprobe.probes.trace.effects.catalogue import Rule
from vendorprobe.probes.trace.languages import language_of
from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.search.entries import split
from vendorprobe.probes.trace.source import CorpusSource
from vendorprobe.probes.trace.tracer import Answer, Question

NO_CONTROL = Doubt(
    "no-control", "Nothing shows that the effect can be found here. Give `control` an entry that has it."
)


def _entry(text: str) -> str:
    path, name = split(text)
    if not path or not name.strip():
        raise ValueError('must be PATH:NAME, such as "shelf/api.py:Shelf.search".')
    if language_of(path) is None:
        raise ValueError(f"`{path}` is not Python, TypeScript, JavaScript, Go or Rust, the languages that are traced.")
    return text


def _effect(name: str, info: ValidationInfo) -> str:
    if isinstance(info.context, Defined):
        known = {*BUILT_IN_EFFECTS, *info.context.tables["effects"]}
        if name not in known:
            raise ValueError(f"unknown effect `{name}`. {suggest(name, known)}")
    return name


Entry = Annotated[str, AfterValidator(_entry)]
Entries = Annotated[tuple[Entry, ...], OneOrMore, Distinct]


class Excepted(Table):
    """A function whose effects, and those of all that it calls, the claim does not count."""

    through: Entry
    why: Text


class TraceClaim(ScopedClaim):
    model_config = ConfigDict(serialize_by_alias=True)
    grade = "source"
    control_advice = "Name as `control` a function that has the effect, or describe the store's calls under [effects]."

    probe: Literal["trace"]
    entries: Entries = Field(alias="from")
    to: Annotated[str, AfterValidator(_effect)] = "writes"
    control: Entries | None = None
    excepted: tuple[Excepted, ...] = Field(default=(), alias="except")

    def shape(self) -> Shape:
        return "list"

    def languages(self) -> list[Language]:
        found = (language_of(split(entry)[0]) for entry in (*self.entries, *(self.control or ())))
        return list({language.name: language for language in found if language}.values())

    def suffixes(self) -> tuple[str, ...]:
        return tuple(suffix for language in self.languages() for suffix in language.readers)

    def remarks(self) -> Iterator[str]:
        if not self.control:
            yield "has no `control`, so it can't show that an effect is absent."

    def inquire(self, corpus: OpenCorpus) -> Inquiry:
        return Tracing(self, corpus)

    def measure(self, inquiry: "Tracing") -> Steps:
        reader = inquiry.corpus.reader
        parsers = [(name, version(name)) for language in self.languages() for name in language.grammars]
        reader.extractors = tuple(dict.fromkeys((*reader.extractors, *parsers)))
        yield
        answer = inquiry.answer(self)
        if answer.gone:
            gone = answer.gone[0]
            raise Unavailable("incomplete" if gone.damage else "empty-scope", telling.gone(gone, "from"))
        trace, reasons = answer.trace, {each.through: each.why for each in self.excepted}
        inquiry.damaged = {each.path: Unread(each.why) for each in trace.blind if each.line is None}
        # The corpus's own controls show that its words can be found, and not that its writes can.
        misses = not trace.sinks or bool(self.expect and self.expect.lacks)
        return Finding(
            value=trace.sinks,
            hits=telling.hits(trace.leads, inquiry.source, reasons),
            set_aside=telling.hits(trace.apart, inquiry.source, reasons),
            controls=tuple(telling.control(each, self.to) for each in answer.controls),
            doubts=(*telling.doubts(trace), *([NO_CONTROL] if misses and not self.control else [])),
            notes=tuple(telling.notes(trace, reasons)),
        )

    def whereabouts(self, corpus: OpenCorpus) -> Generator[None, None, list[dict[str, Any]]]:
        inquiry = Tracing(self, corpus)
        yield
        answer = inquiry.answer(self)
        lost = [*answer.gone, *(each.gone for each in answer.controls if each.gone)]
        moves = {gone.entry: gone.moved_to[0] for gone in lost if gone.moved_to}
        keys: dict[str, Any] = {}
        for key, entries in (("from", self.entries), ("control", self.control or ())):
            if any(entry in moves for entry in entries):
                moved = [moves.get(entry, entry) for entry in entries]
                keys[key] = moved[0] if len(moved) == 1 else moved
        return [keys] if keys else []


class Tracing(Search):
    """A file counts as read if the tracer could have opened it. One that it needed and could not parse is a hole."""

    def __init__(self, claim: TraceClaim, corpus: OpenCorpus) -> None:
        super().__init__(claim, corpus)
        self.source = CorpusSource(corpus, self.scope)
        self.damaged: dict[str, Unread] = {}

    def answer(self, claim: TraceClaim) -> Answer:
        defined = self.corpus.visit.audit.effects
        added = {
            name: [Rule(store=effect.store or name, libraries=effect.libraries, calls=effect.calls)]
            for name, effect in defined.items()
        }
        excepted = tuple(each.through for each in claim.excepted)
        return self.source.answer(Question(claim.entries, claim.to, claim.control or (), excepted, added))

    def seen(self) -> Account:
        return account(self.survey, self.scope, self.damaged)

    def link(self, hit: Hit) -> Hit:
        places = [super(Tracing, self).link(Hit(path=step.path, line=step.line, url=None)) for step in hit.chain]
        chain = tuple(step.model_copy(update={"url": place.url}) for step, place in zip(hit.chain, places, strict=True))
        return super().link(hit).model_copy(update={"chain": chain})

    @property
    def control_advice(self) -> str:
        return self.claim.control_advice
