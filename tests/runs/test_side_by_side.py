"""A corpus that waits for its host holds up no other."""

import threading

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, Web, html, redirect

PAGE = html("<p>The memory is off by default.</p>")


@pytest.mark.parametrize("slow", ["a redirect's target", "a decoy"])
def test_two_hosts_are_waited_for_at_once(project, slow):
    both_asked = threading.Barrier(2, timeout=20)

    def once_both_are_asked(reply):
        def answer(request):
            both_asked.wait()
            return reply

        return [answer, reply]

    with Web() as one, Web() as other:
        for web in (one, other):
            web.pages |= {"/docs/page": redirect("/docs/page/"), "/docs/page/": PAGE, "/robots.txt": Reply(status=404)}
            if slow == "a decoy":
                web.otherwise = once_both_are_asked(web.otherwise)
            else:
                web.pages["/docs/page/"] = once_both_are_asked(PAGE)
        record = project.run(
            f"[corpora.one]\n{one.page()}[corpora.other]\n{other.page()}"
            '[controls.known]\ncorpus = ["one", "other"]\npresent = "memory"\n'
            '[claims.it]\nsays = "So."\ncorpus = ["one", "other"]\nprobe = "count"\nterms = ["hebbian"]\nexpect = 0\n'
        )
    assert not both_asked.broken
    assert [verdict(row) for row in record.results] == [("holds", None, 0)] * 2
