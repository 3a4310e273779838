"""Python."""

from vendorprobe.probes.trace.languages.interface import Language
from vendorprobe.probes.trace.languages.python.idioms import IDIOMS
from vendorprobe.probes.trace.languages.python.modules import PythonModules
from vendorprobe.probes.trace.languages.python.syntax import python_facts

PYTHON = Language(
    name="python",
    readers={".py": python_facts},
    manifests="",
    modules=PythonModules,
    idioms=IDIOMS,
    defines=r"def\s+{name}\b",
    derives=r"class\s[^:]*\b{name}\b|class\s+\w+\[|\b{name}\s+as\s|=\s*{name}\s*\n",
    grammars=("tree-sitter-python",),
)
