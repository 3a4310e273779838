"""A trace that is not yet a claim: the same probe, control and judge, and no record."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import cast

from vendorprobe.audit.snippets import Tables, fresh_id
from vendorprobe.cli.authoring.scratch import scratch_access, scratch_audit
from vendorprobe.cli.authoring.targets import Target
from vendorprobe.corpora.access import Settings
from vendorprobe.corpora.interface import CorpusKind
from vendorprobe.errors import Unavailable
from vendorprobe.probes.inquiry import OpenCorpus
from vendorprobe.probes.trace.languages import LANGUAGES
from vendorprobe.probes.trace.search.entries import Likely
from vendorprobe.probes.trace.source import CorpusSource
from vendorprobe.probes.trace.tracer import Question, Tracer
from vendorprobe.runs.record.result import Result
from vendorprobe.runs.rows import check_rows


def run_trace(target: Target, keys: Mapping[str, object], settings: Settings, say: Callable[[str], None]) -> Result:
    name = fresh_id(target.name, ())
    claim = {"says": "Traced.", "probe": "trace", "corpus": name, **keys}
    audit = scratch_audit({"corpora": {name: target.corpus}, "claims": {"trace": claim}}, Path())
    with scratch_access(audit, settings, say) as access:
        (checked,) = check_rows(access, list(audit.rows())).values()
    return checked.results[0]


def as_claim(target: Target, keys: Mapping[str, object], result: Result) -> Tables:
    """It expects what was found. Of a lower bound, it expects no more than that."""
    entries = keys["from"] if isinstance(keys["from"], list) else [keys["from"]]
    names = [str(entry).partition(":")[2] for entry in entries]
    subject, effect = " and ".join(f"`{name}`" for name in names), keys["to"]
    expect: object = result.value
    if not result.value:
        says = f"No `{effect}` effect is reached from {subject}."
    elif result.exact:
        says = f"From {subject}, the `{effect}` effect is reached only in these functions."
    else:
        says, expect = f"A `{effect}` effect is reached from {subject}.", {"contains": result.value}
    claim = {"says": says, "probe": "trace", "corpus": result.corpus, **keys, "expect": expect}
    return {"corpora": {result.corpus: target.corpus}, "claims": {fresh_id(f"{names[0]} {effect}", ()): claim}}


def likely_entries(
    target: Target, paths: tuple[str, ...], settings: Settings, say: Callable[[str], None]
) -> list[Likely]:
    """Raises `Unavailable`."""
    name = fresh_id(target.name, ())
    audit = scratch_audit({"corpora": {name: target.corpus}}, Path())
    suffixes = tuple(suffix for language in LANGUAGES for suffix in language.readers)
    with scratch_access(audit, settings, say) as access:
        corpus = OpenCorpus(cast(CorpusKind, audit.corpora[name]), access.visit(name))
        source = CorpusSource(corpus, corpus.survey.scope(paths, suffixes=suffixes))
        if not source.paths:
            raise Unavailable("empty-scope", "No file in scope is in a language that can be traced. Check --paths.")
        source.contents(source.paths)
        found = Tracer(source, Question(())).likely_entries()
        source.save()
    return found
