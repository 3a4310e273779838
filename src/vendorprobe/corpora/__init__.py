"""The surfaces that claims are checked on: one module per kind."""

from vendorprobe.audit.registry import Registry
from vendorprobe.corpora.interface import CorpusKind

KINDS: Registry[type[CorpusKind]] = Registry(
    __name__,
    {
        "git": "git:GitCorpus",
        "pypi": "pypi:PypiCorpus",
        "npm": "npm:NpmCorpus",
        "folder": "folder:FolderCorpus",
        "page": "page:PageCorpus",
        "site": "site:SiteCorpus",
        "github": "github:GithubCorpus",
        "unreadable": "unreadable:UnreadableCorpus",
    },
)
