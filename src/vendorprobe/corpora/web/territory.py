"""Which addresses belong to a site, so that links to them are followed."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from urllib.parse import urljoin, urlsplit

from vendorprobe.corpora.web.names import folder_of, is_below, page_name, path_of, route_of, site_of


class Territory:
    """A folder on each of the site's hosts, narrowed by `wants`, which is given a page's path."""

    def __init__(self, url: str, folder: str, listed: Sequence[str], wants: Callable[[str], bool]) -> None:
        folders = defaultdict(list, {site_of(url): [folder]})
        for each in listed:
            # A listed root, such as /docs, lies in the folder of its own name.
            folders[site_of(each)].append(folder if is_below(each, folder) and folder else folder_of(each))
        self._folders = {site: _shared(each) for site, each in folders.items()}
        is_listed_here = not listed or any(site_of(each) == site_of(url) for each in listed)
        self._home, self._wants = site_of(url if is_listed_here else listed[0]), wants

    def path(self, url: str) -> str:
        """What the corpus calls the page."""
        return path_of(url) + route_of(url) if site_of(url) == self._home else url

    def holds(self, url: str) -> bool:
        folder = self._folders.get(site_of(url))
        return folder is not None and is_below(url, folder) and self._wants(self.path(url))

    def describe(self) -> str:
        return ", ".join(f"{site}{folder}/" for site, folder in sorted(self._folders.items())[:10])


def root_of(url: str) -> str:
    """The address as a folder: `/docs` is `/docs/`."""
    return urljoin(url, urlsplit(url).path.rstrip("/") + "/")


def crawl_root(url: str, links: Sequence[str]) -> str:
    """A crawl may start at any page. That is a folder's own page only if it links to something below itself."""
    name = page_name(url)
    if any(site_of(link) == site_of(url) and is_below(link, name) and page_name(link) != name for link in links):
        return (
            urljoin(url, "/")
            if not name
            else root_of(url.partition("?")[0].removesuffix(".html").removesuffix("/index"))
        )
    return urljoin(url, ".")


def _shared(folders: list[str]) -> str:
    return posixpath.commonpath([f"/{folder.lstrip('/')}" for folder in folders]).rstrip("/")
