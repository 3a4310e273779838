"""Rust."""

from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.languages.rust.idioms import IDIOMS
from vendorprobe.probes.trace.languages.rust.modules import RustModules
from vendorprobe.probes.trace.languages.rust.syntax import rust_facts

RUST = Language(
    name="rust",
    readers={".rs": rust_facts},
    manifests=r"Cargo\.toml",
    modules=RustModules,
    idioms=IDIOMS,
    defines=r"(fn|macro_rules!)\s+{name}\b",
    derives=r"\b(impl|trait)\b[^;{{]*\b{name}\b|\b{name}\s+as\s",
    extends=r"\bimpl\b[^;{{]*\b{name}\b",
    grammars=("tree-sitter-rust",),
    open_types=True,
    bare_libraries=True,
)
