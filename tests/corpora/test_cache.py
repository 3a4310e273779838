"""The cache never changes a result, and heals itself."""

import datetime
import os
import random
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.support.project import verdict, write_files


def test_a_static_host_that_goes_back_to_an_older_copy_is_read_again(project, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        corpus, outcomes = f'kind = "page"\nurl = "http://127.0.0.1:{server.server_port}/a.txt"', []
        for word, changed in (("off", 1_700_000_000), ("on", 1_600_000_000)):
            write_files(tmp_path / "www", {"a.txt": f"The memory is {word} by default."})
            os.utime(tmp_path / "www/a.txt", (changed, changed))
            outcomes.append(project.check('probe = "quote"\ntext = "is off by default"', corpus=corpus).outcome)
        server.shutdown()
    assert outcomes == ["holds", "fails"]


@pytest.mark.parametrize("where", [0.1, 0.5, 0.9])
@pytest.mark.parametrize(
    ("probe", "options"), [("count", {}), ("history", {}), ("count", {"as_of": datetime.date(2026, 1, 2)})]
)
def test_a_damaged_pack_is_fetched_again_in_the_same_run(project, repository, tmp_path, probe, options, where):
    chance = random.Random(1)
    repository.commit({f"{number}.txt": f"memory {chance.randbytes(2000).hex()}" for number in range(5)})

    def result(term):
        return verdict(project.check(f'probe = "{probe}"\nterms = ["{term}"]', corpus=repository.remote, **options))

    assert result("decay") == ("measured", None, 0)
    packs = list(tmp_path.glob("cache/git/*/objects/pack/*.pack"))
    for pack in packs:
        content = bytearray(pack.read_bytes())
        content[int(len(content) * where) : int(len(content) * where) + 40] = bytes(40)
        pack.chmod(0o644)
        pack.write_bytes(content)
    assert packs
    assert result("hebbian") == ("measured", None, 0)
