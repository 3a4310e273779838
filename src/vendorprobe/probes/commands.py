"""The plain shell commands that repeat a measurement, once the corpus's own command has fetched it."""

import shlex
from collections.abc import Iterator, Sequence

from vendorprobe.probes.documents import ScopedClaim
from vendorprobe.probes.inquiry import OpenCorpus


def grep(corpus: OpenCorpus, claim: ScopedClaim, options: Sequence[str], patterns: Sequence[str]) -> str | None:
    """git grep reads plain folders too, so one form serves every corpus."""
    if (checkout := corpus.survey.reader.checkout) is None:
        return None
    command = ["git", "-C", checkout.folder, "grep", *(() if checkout.revision else ("--no-index",)), *options]
    command += [word for pattern in patterns for word in ("-e", pattern)]
    command += [checkout.revision] if checkout.revision else []
    specs = pathspecs(claim.paths, (*corpus.kind.exclude, *claim.exclude))
    return shlex.join([*command, "--", *specs] if specs else command)


def files(corpus: OpenCorpus, claim: ScopedClaim) -> str | None:
    """Lists the files in scope."""
    checkout = corpus.survey.reader.checkout
    if checkout is None or checkout.revision is None:
        return grep(corpus, claim, ["-LP"], ["(?!)"])
    specs = pathspecs(claim.paths, (*corpus.kind.exclude, *claim.exclude))
    git = ["git", "-C", checkout.folder]
    empty_tree = shlex.join([*git, "hash-object", "-t", "tree", "/dev/null"])
    compare = shlex.join([*git, "diff-tree", "-r", "--name-only", "--ignore-submodules"])
    return f"{compare} $({empty_tree}) {shlex.join([checkout.revision, '--', *specs])}"


def listing(corpus: OpenCorpus, folder: str) -> str | None:
    if (checkout := corpus.survey.reader.checkout) is None:
        return None
    if checkout.revision:
        return shlex.join(["git", "-C", checkout.folder, "ls-tree", "--name-only", f"{checkout.revision}:{folder}"])
    return shlex.join(["ls", "-A", "--", f"{checkout.folder}/{folder}"])


def pathspecs(paths: Sequence[str], exclude: Sequence[str]) -> list[str]:
    """gitignore-style patterns as git's pathspecs."""
    wanted = [path for path in paths if not path.startswith("!")]
    unwanted = [path[1:] for path in paths if path.startswith("!")] + [p for p in exclude if not p.startswith("!")]
    return [
        f":({magic}){glob}"
        for magic, patterns in (("glob", wanted), ("glob,exclude", unwanted))
        for pattern in patterns
        for glob in _globs(pattern)
    ]


def _globs(pattern: str) -> Iterator[str]:
    glob = pattern.strip("/") if "/" in pattern.rstrip("/") else f"**/{pattern.rstrip('/')}"
    if not pattern.endswith("/"):
        yield glob
    if pattern.endswith("/") or "." not in glob.rpartition("/")[2][1:]:
        yield f"{glob}/**"
