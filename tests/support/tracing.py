"""Small programs, written as one text, and traced from memory."""

import posixpath
import re
from textwrap import dedent

from vendorprobe.probes.trace.languages import language_of
from vendorprobe.probes.trace.tracer import Question, Tracer


def files_of(text):
    """A line `--- path` starts each file."""
    _, *parts = re.split(r"^--- (\S+)\n", dedent(text), flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


class InMemory:
    def __init__(self, files):
        self.files = {path: text.encode() for path, text in files.items()}
        self.paths = list(files)

    def contents(self, paths):
        return {path: self.files[path] for path in paths}

    def facts(self, path):
        return language_of(path).readers[posixpath.splitext(path)[1]](self.files[path])


def trace(text, entry, control=None, **keys):
    """An entry with no path is in the first file."""
    files = files_of(text)

    def placed(name):
        return name if re.match(r"[\w/.-]+\.\w+:", name) else f"{next(iter(files))}:{name}"

    controls = (placed(control),) if control else ()
    answer = Tracer(InMemory(files), Question((placed(entry),), controls=controls, **keys)).answer()
    assert not answer.gone
    assert all(each.sinks for each in answer.controls)
    return answer.trace


def reached(text, entry, control=None, **keys):
    """The names of the functions in the value, with a "?" after them if it is a lower bound."""
    found = trace(text, entry, control, **keys)
    names = sorted(sink.partition(":")[2] for sink in found.sinks)
    return [*names, "?"] if found.unsure or found.blind or found.exhausted else names


def links(text, entry):
    return [step.link for step in trace(text, entry).leads[0].chain[1:]]
