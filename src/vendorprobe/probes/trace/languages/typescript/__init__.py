"""TypeScript and JavaScript, which import each other and so are one language here."""

from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.languages.typescript.idioms import IDIOMS
from vendorprobe.probes.trace.languages.typescript.modules import TypeScriptModules
from vendorprobe.probes.trace.languages.typescript.syntax import tsx_facts, typescript_facts

TYPESCRIPT = Language(
    name="typescript",
    readers=dict.fromkeys((".ts", ".mts", ".cts"), typescript_facts)
    | dict.fromkeys((".tsx", ".js", ".jsx", ".mjs", ".cjs"), tsx_facts),
    manifests=r"package\.json|[tj]sconfig[\w.]*\.json",
    modules=TypeScriptModules,
    idioms=IDIOMS,
    defines=r"""(^|[^.\w]){name}["']?\??\s*[(<:=]|\.{name}\s*=[^=]""",
    derives=r"\b(extends|implements)\b[^;]*\b{name}\b|\b{name}\s+as\s",
    grammars=("tree-sitter-typescript",),
)
