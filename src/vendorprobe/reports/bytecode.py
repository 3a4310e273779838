"""Keeps the shipped templates compiled, beside them, as Python keeps its own modules."""

import sys
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, BytecodeCache

from vendorprobe.corpora.cache import keep, recall


class Bytecode(BytecodeCache):
    """Compiling would take a tenth of a short run. What is damaged, outdated or unwritable is compiled again."""

    def __init__(self, folder: Path, autoescape: bool) -> None:
        self._folder = folder
        self._tag = f"{sys.implementation.cache_tag}.{'html' if autoescape else 'text'}"

    def load_bytecode(self, bucket: Bucket) -> None:
        if content := recall(self._file(bucket), jinja2.__version__):
            bucket.bytecode_from_string(content)

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            keep(self._file(bucket), jinja2.__version__, bucket.bytecode_to_string())

    def _file(self, bucket: Bucket) -> Path:
        return self._folder / "__pycache__" / f"{bucket.key}.{self._tag}"
