"""What a file turns out to be, once it is opened."""

from dataclasses import dataclass
from typing import Literal

from vendorprobe.corpora.reading.files import Opened
from vendorprobe.corpora.unread import Unread

# `media` is a binary that holds nothing to search.
EntryStatus = Literal["text", "binary", "media"] | Unread

TOO_LARGE = Unread("over the size limit", "too-large", "A file is over the size limit. Raise the corpus's `max_bytes`.")
PICTURE = Unread("a picture that may show text", is_unreadable=True)
LFS_POINTER = Unread("LFS pointer")
# No pointer is as large.
LFS_POINTER_BYTES = 1024


@dataclass(frozen=True)
class Classifier:
    """Says what a file is, unless it is text that was read whole."""

    def examine(self, opened: Opened) -> EntryStatus | None:
        if opened.hole or opened.is_binary:
            has_text = any(text.data for text in opened.texts)
            if opened.hole:
                return Unread(opened.hole, is_unreadable=True, is_partial=has_text)
            return "binary" if has_text else "media"
        data = opened.texts[0].data if opened.texts else b""
        return LFS_POINTER if len(data) < LFS_POINTER_BYTES and data.startswith(b"version https://git-lfs") else None


def is_searchable(status: EntryStatus) -> bool:
    return status.is_partial if isinstance(status, Unread) else status != "media"
