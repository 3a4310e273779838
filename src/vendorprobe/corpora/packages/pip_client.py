"""A program that lists a package's files, or downloads one, through pip and with all of the user's settings for it.

pip's own commands hide the wheels of other platforms, and build an sdist that they download. This one only borrows
the session and the finder of `pip index`. It runs in a process of its own, since pip takes over logging.
"""

import json
import logging
import os
import shutil
import sys
from optparse import Values
from pathlib import Path
from typing import Any

from pip._internal.commands.index import IndexCommand
from pip._internal.index.package_finder import LinkType
from pip._internal.models.link import Link
from pip._internal.network.utils import HEADERS, raise_for_status

_STEP = 1 << 18


class _Lister:
    """Takes the place of pip's judge of links, and prints each instead."""

    def __init__(self, project_name: str) -> None:
        self.project_name = project_name

    def evaluate_link(self, link: Link) -> tuple[LinkType, str]:
        uploaded = link.upload_time and link.upload_time.isoformat()
        sha256 = link.hash if link.hash_name == "sha256" else None
        print("\nFILE", json.dumps([link.filename, link.url_without_fragment, link.is_yanked, uploaded, sha256]))
        return LinkType.format_unsupported, "listed"


class _Files(IndexCommand):
    def run(self, options: Values, args: list[str]) -> int:
        action, subject = args
        with self._build_session(options) as session:
            if action == "list":
                finder: Any = self._build_package_finder(options, session)
                finder.make_link_evaluator = _Lister
                # It would log each of thousands of links as skipped, which takes longer than all the rest.
                logging.getLogger("pip._internal.index.package_finder").setLevel(logging.INFO)
                finder.find_all_candidates(subject)
            else:
                # Not an argument, which other users of the machine could read: it may hold credentials.
                _download(session, os.environ["VENDORPROBE_FILE_URL"], Path(subject))
        return 0


def _download(session: Any, url: str, file: Path) -> None:
    reply = session.get(url, headers=HEADERS, stream=True)
    raise_for_status(reply)
    with file.open("wb") as target:
        if url.startswith("file:"):
            shutil.copyfileobj(reply.raw, target)
            return
        for block in reply.raw.stream(_STEP, decode_content=False):
            # A client that prints nothing is taken for hung.
            print(target.write(block), flush=True)
        if target.tell() < int(reply.headers.get("content-length", 0)):
            sys.exit("Connection broken before the end of the file.")


if __name__ == "__main__":
    sys.exit(_Files("index", "Lists or downloads a package's files.").main(sys.argv[1:]))
