"""A corpus of support tickets, exported as JSON Lines, and a probe that finds the hosts in addresses."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from vendorprobe.plugins import DocumentCorpus, PassageProbe, Unreadable


class Tickets(DocumentCorpus):
    file: str

    def documents(self, folder: Path) -> Iterator[tuple[str, bytes | Unreadable]]:
        if not (folder / self.file).is_file():
            raise Unreadable("there is no such file.")
        for number, line in enumerate((folder / self.file).read_bytes().splitlines(), 1):
            try:
                yield f"ticket-{number}.txt", json.loads(line)["text"].encode()
            except ValueError:
                yield f"ticket-{number}.txt", Unreadable("not JSON")


class Hosts(PassageProbe):
    ending: str = ""

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        for address in re.finditer(r"https?://([\w.-]*\w)", text):
            if address[1].endswith(self.ending):
                yield address.span(1)
