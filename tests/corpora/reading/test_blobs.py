"""Base64 is judged a stretch at a time, and the edge of a stretch may fall anywhere in a blob."""

import base64
import random

import pytest

from vendorprobe.corpora.reading.blobs import Blobs

NOISE = random.Random(0).randbytes(57 * 3 + 20)


@pytest.mark.parametrize("blob", [base64.b64encode(NOISE), base64.encodebytes(NOISE)], ids=["one line", "wrapped"])
def test_a_blob_is_covered_from_its_first_letter_to_its_last_wherever_it_starts(blob):
    for start in range(1_800, 2_100, 7):
        data = (b"ab c=" * 500)[: start - 1] + b" " + blob + b" ab c=" * 100
        letters = [offset for offset in range(len(data)) if data[offset : offset + 1].isalnum()]
        blobs = Blobs(data)
        covered = [offset for offset in letters if blobs.cover(offset)]
        assert covered == [offset for offset in letters if start <= offset < start + len(blob)]


def test_the_short_last_line_of_a_blob_is_covered_when_nothing_before_it_was_asked_about():
    data = base64.encodebytes(NOISE).replace(b"\n", b"\n" + b" " * 300)
    assert Blobs(data).cover(data.index(b"=") - 1)
