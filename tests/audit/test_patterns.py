import itertools
import subprocess

import pytest

from tests.support.project import write_files
from vendorprobe.audit.patterns import matching

PATHS = ["a.md", "b/docs", "docs/a.md", "docs/b.py", "docs/old/a.md", "docs/old/x/a.py", "src/docs/a.md", "src/[a].md"]
PARTS = ["docs", "**", "*", "*.md", "old", "[a-c].md"]
PATTERNS = [
    f"{start}{'/'.join(parts)}{end}"
    for length in (1, 2, 3)
    for parts in itertools.product(PARTS, repeat=length)
    for start, end in itertools.product(("", "/"), repeat=2)
]


@pytest.mark.parametrize("patterns", [PATTERNS[::7], ["docs/**/", "**/", "**/docs/**/", r"\[a\].md"]], ids=len)
def test_a_pattern_matches_what_git_ignores(repository, patterns):
    write_files(repository.path, dict.fromkeys(PATHS, ""))
    for pattern in patterns:
        listing = ["git", "ls-files", "--others", "--ignored", "--exclude", pattern]
        ignored = subprocess.run(listing, cwd=repository.path, capture_output=True, text=True).stdout.splitlines()
        assert (pattern, matching((pattern,), PATHS)) == (pattern, set(ignored))
