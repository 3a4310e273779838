"""The languages that can be traced: a folder each, which turns files into facts and says where imports lead."""

import posixpath

from vendorprobe.probes.trace.languages.go import GO
from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.languages.python import PYTHON
from vendorprobe.probes.trace.languages.rust import RUST
from vendorprobe.probes.trace.languages.typescript import TYPESCRIPT

LANGUAGES = (PYTHON, TYPESCRIPT, GO, RUST)


def language_of(path: str) -> Language | None:
    suffix = posixpath.splitext(path)[1]
    return next((language for language in LANGUAGES if suffix in language.readers), None)
