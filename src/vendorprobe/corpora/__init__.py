"""The surfaces that claims are checked on: one module per kind."""

from vendorprobe.audit.registry import Registry
from vendorprobe.corpora.interface import CorpusKind

KINDS: Registry[type[CorpusKind]] = Registry(
    __name__,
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
