"""Every corpus kind, by the name that an audit gives it."""

from pydantic import ConfigDict

from vendorprobe.audit.registry import Registry
from vendorprobe.corpora.access import Visit
from vendorprobe.corpora.interface import EVERYTHING, CorpusKind, Reader
from vendorprobe.errors import Unavailable


class _StandIn(CorpusKind):
    model_config = ConfigDict(extra="allow")
    offers = EVERYTHING

    def surface(self) -> str:
        return self.kind

    def reader(self, visit: Visit) -> Reader:
        if self.kind in KINDS.broken:
            raise Unavailable("crash", KINDS.broken[self.kind])
        raise Unavailable("error", f"The plug-in for `{self.kind}` corpora is not installed.")


KINDS: Registry[CorpusKind] = Registry(
    "vendorprobe.corpora",
    CorpusKind,  # type: ignore[type-abstract]
    _StandIn,
    {
        "git": "git.kind:GitCorpus",
        "pypi": "packages.pypi:PypiCorpus",
        "npm": "packages.npm:NpmCorpus",
        "folder": "folder:FolderCorpus",
        "page": "web.page:PageCorpus",
        "site": "web.site:SiteCorpus",
        "github": "github.kind:GithubCorpus",
        "unreadable": "unreadable:UnreadableCorpus",
    },
)
