"""Go."""

from vendorprobe.probes.trace.languages.go.idioms import IDIOMS
from vendorprobe.probes.trace.languages.go.modules import GoModules
from vendorprobe.probes.trace.languages.go.syntax import go_facts
from vendorprobe.probes.trace.languages.interface import Language

GO = Language(
    name="go",
    readers={".go": go_facts},
    manifests=r"go\.mod",
    modules=GoModules,
    idioms=IDIOMS,
    defines=r"(\)|func)\s*{name}\s*[(\[]",
    derives=r"[\n{{;]\s*\*?(\w+\.)?{name}(\[.*\])?\s*(\n|//|`|;|}})",
    extends=r"func\s*\([^)]*\b{name}\b",
    grammars=("tree-sitter-go",),
    open_types=True,
    overrides=False,
)
