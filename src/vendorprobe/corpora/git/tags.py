"""The tags of a repository that name its releases."""

import re
from collections import defaultdict
from collections.abc import Mapping

from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.git.directory import GitDir
from vendorprobe.corpora.git.remote import call_git
from vendorprobe.corpora.versions import Rank, rank
from vendorprobe.errors import Unavailable

# v1.2, 1.2.0-rc.1, go1.21, name-1.2, name@1.2, name==1.2, name/v1.2, v1_2; or a single number, as in v12.
_DOTTED = re.compile(r"(?P<series>.*?)[vV]?(?P<version>\d+(?:\.\d+)+(?:[A-Za-z.+_-].*)?)")
_UNDOTTED = re.compile(r"(?P<series>.*?[-_/@=])??(?:[vV]|(?=\d+_\d))(?P<version>\d+(?:_\d+)*)")
# As Java's projects mark what is no prerelease.
_FINAL = re.compile(r"[._-](release|final|ga|stable)$", re.I)


def local_tags(repository: GitDir) -> dict[str, str]:
    """The object that each tag finally points at."""
    return _peeled((repository.attempt("show-ref", "--tags", "--dereference") or b"").decode(errors="replace"))


def remote_tags(url: str, host: str, visit: Visit) -> dict[str, str]:
    reply = call_git(["git", "ls-remote", "--tags", "--", url], url, visit, host)
    if not reply.ok:
        reply.raise_for_host(host)
        raise Unavailable("gone", f"The tags of {url} can't be listed: it does not exist, or is private. Check `url`.")
    return _peeled(reply.stdout)


def _peeled(listing: str) -> dict[str, str]:
    """An annotated tag is listed twice, the second time with its commit."""
    return {name: target for target, name in re.findall(r"^(\w+)\srefs/tags/(\S+?)(?:\^\{\})?$", listing, re.M)}


def _parsed(tag: str) -> re.Match[str] | None:
    return _DOTTED.fullmatch(tag) or _UNDOTTED.fullmatch(tag)


def tag_rank(tag: str) -> Rank:
    """Of a tag that `series` returned."""
    found = _parsed(tag)
    return rank(_FINAL.sub("", found["version"]) if found else tag)


def series(tags: Mapping[str, str], own: str | None) -> list[str]:
    """The tags of one product, where a repository releases several: that of the tag `own`, else the one whose tags
    are bare versions, else the one with most tags. `tags` has the commit of each."""
    by_prefix = defaultdict(list)
    for tag in sorted(tags):
        if found := _parsed(tag):
            by_prefix[found["series"] or ""].append(tag)
    chosen = next((each for each in by_prefix.values() if own in each), None)
    chosen = chosen or by_prefix.get("") or max(by_prefix.values(), key=len, default=[])
    # Beside v1.2.0, a v1 is moved from release to release.
    dotted = {tags[tag] for tag in chosen if "." in tag}
    ranks = {tag_rank(tag) for tag in chosen if "." in tag}
    return [tag for tag in chosen if "." in tag or tag == own or not (tags[tag] in dotted or tag_rank(tag) in ranks)]
