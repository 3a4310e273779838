"""A page is what its reader sees: frames, tabs that are not mounted, and nothing of a shell."""

import json

import pytest

from tests.support.project import verdict
from tests.support.web import Reply, html, plain

ABSENT = 'probe = "count"\nterms = ["slow decay"]\nexpect = 0\n'
TITLE = "<h1>The memory</h1><p>Facts are kept.</p>"
MENU = "<nav>memory <a href=/a>Install</a></nav>{}<footer>All about us.</footer><script src=/app.js></script>"
BAR = "<div role=tablist><button role=tab>Basic</button><button role=tab>Expert</button></div>"
TABS = "<button role=tab>Basic</button><button role=tab>Expert</button><div role=tabpanel>Plain use.</div>"


def flight(*rows):
    """As Next.js streams a page: rows of JSON, cut anywhere."""
    stream = "".join(row if isinstance(row, str) else f"{n}:{json.dumps(row)}\n" for n, row in enumerate(rows))
    cut = stream.find("decay") + 2
    return "".join(
        f"<script>self.__next_f.push({json.dumps([1, part])})</script>" for part in (stream[:cut], stream[cut:])
    )


def element(tag, *children, **properties):
    return ["$", tag, None, {"children": children, **properties}]


@pytest.fixture
def check(project, web):
    def check(body, keys=ABSENT):
        web.pages["/docs/page"] = html(body)
        return project.check(keys, corpus=web.page())

    return check


MDX = 'function C(){return _jsxs(_components.p, {children: ["A slow ", _jsx(_components.em, {children: "decay"})]})}'
SHOWN = {
    "iframe": "<iframe src=/inner></iframe>",
    "nested frames": "<iframe src=/outer></iframe>",
    "a frame that is sized once it loads": "<iframe src=/inner height=0 onload='fit(this)'></iframe>",
    "a frame that may play films": "<iframe src=/inner allow='camera; encrypted-media'></iframe>",
    "a drawing": "<object data=/graph.svg type=image/svg+xml></object>",
    "object": "<object data=/inner></object>",
    "srcdoc": "<iframe srcdoc='<p>A slow decay.</p>'></iframe>",
    "server component": flight(element("p", "A slow ", element("strong", "decay"), ".")),
    "compiled MDX": flight(f"5:T{len(MDX):x},{MDX}"),
    "page data": f"<script type=application/json>{json.dumps({'compiledSource': MDX})}</script>",
    "a script's tabs": TABS + "<script>var t = [['Basic', 'Plain use.'], ['Expert', 'A slow d\\x65cay.']]</script>",
    "shipped and mounted": "<p>A slow decay.</p>" + flight(element("p", "A slow decay.")),
}


@pytest.mark.parametrize("body", SHOWN.values(), ids=SHOWN)
def test_text_in_frames_and_unmounted_parts_counts_once(check, web, body):
    web.pages |= {"/inner": html("A slow decay."), "/outer": html("<iframe src=inner></iframe>")}
    web.pages["/graph.svg"] = Reply("<svg><text>A slow decay.</text></svg>", type="image/svg+xml")
    result = check(TITLE + body)
    assert (verdict(result), result.exact) == (("fails", None, 1), True)


def test_labels_that_stand_side_by_side_are_words_of_their_own(check):
    whole = ABSENT.replace("slow decay", "decay") + "whole_word = true"
    assert verdict(check(TITLE + "<label>Python</label><label>Decay</label>", whole)) == ("fails", None, 1)


def test_a_description_for_search_engines_is_not_quoted_from(check):
    hidden = flight(["$", "meta", "1", {"name": "description", "content": "Reads never change a memory."}])
    page = f"<main>{TITLE}<button aria-expanded=false>Copy</button></main>{hidden}"
    assert check(page, 'probe = "quote"\ntext = "Reads never change a memory"').outcome == "fails"


def test_a_hit_in_a_frame_links_to_the_frame_and_select_leaves_other_frames_out(check, web):
    web.pages["/inner"] = html("<p>First.</p><p>A slow decay.</p>")
    body = f"<main>{TITLE}</main><aside><iframe src=/inner></iframe></aside>"
    assert check(body).hits[0].url == f"{web.url}/inner#:~:text=A%20slow%20decay."
    assert [check(body, f'{ABSENT}select = "{tag}"').outcome for tag in ("main", "aside")] == ["holds", "fails"]


UNREAD = {
    "a spinner": MENU.format(f"<main>{TITLE}<div><svg class=spin></svg> Loading…</div></main>"),
    "a closed question": MENU.format(f"<main>{TITLE}<button aria-expanded=false>How do facts age?</button></main>"),
    "left to the browser": MENU.format(f"<main>{TITLE}<template data-dgst=BAILOUT></template></main>"),
    "a script that leaves": f"{TITLE}<script>window.location.replace('/new')</script>",
    "a mount point": MENU.format("<div id=root></div>"),
    "an unknown mount point": "<div>memory, by us</div><div id=x7></div><script src=/app.js></script>",
    "a custom element": MENU.format("<my-manual></my-manual>"),
    "an empty main": MENU.format("<p>We use cookies.</p><main></main>"),
    "a title only": MENU.format("<main><h1>Scoring</h1><div id=scoring></div></main>"),
    "a placeholder": MENU.format(f"<main>{TITLE}<p>Loading the reference…</p></main>"),
    "an API viewer": MENU.format(f"<main>{TITLE * 50}</main><div id=swagger-ui></div>"),
    "a filled place": TITLE + "<div id=more></div><script>get().then(t => $('#more').html(t))</script>",
    "an empty tab": MENU.format(TITLE + TABS + "<div role=tabpanel hidden></div>"),
    "tabs that share one unmarked panel": MENU.format(f"{TITLE}<div>{BAR}<div><p>Plain.</p><p>Use.</p></div></div>"),
    "a script with only the tabs' labels": (
        f"{TITLE}{TABS}<script>tabs = [{{label: 'Basic', src: '/a'}}, {{label: 'Expert', src: '/b'}}]</script>"
        "<script>track('a page was seen')</script>"
    ),
    "an empty section": MENU.format(TITLE + "<button aria-expanded=false aria-controls=s>More</button><p id=s></p>"),
    "a shell in a frame": TITLE + "<iframe src=/shell></iframe>",
}


@pytest.mark.parametrize("body", UNREAD.values(), ids=UNREAD)
def test_what_waits_for_a_script_is_not_read_and_the_advice_names_render(check, web, body):
    web.pages["/shell"] = html(UNREAD["a mount point"])
    result = check(body)
    assert (result.outcome, "render = true" in result.advice) == ("inconclusive", True)


def test_a_frame_that_fails_leaves_a_bound(check, web):
    web.pages["/inner"] = Reply("", 403)
    assert verdict(check(TITLE + "<iframe src=/inner></iframe>")) == ("inconclusive", "incomplete", 0)


ORDINARY = {
    "widgets": MENU.format(f"<main>{TITLE}<div id=search-results></div></main><div id=modal-root></div>"),
    "an app beside the content": MENU.format(f"<main>{TITLE}</main><div id=app></div>"),
    "a filled mount point": MENU.format(f"<div id=root>{TITLE}</div><noscript>Turn JavaScript on.</noscript>"),
    "a list of links": MENU.format("<main><h1>Index</h1><a href=/a>One</a></main>"),
    "a heading about loading": MENU.format(f"{TITLE}<h2>Loading</h2><pre>Loading…</pre><p>Loading data is easy.</p>"),
    "mounted tabs": MENU.format(TITLE + TABS + "<div role=tabpanel hidden>Other use.</div>"),
    "unmarked panels": MENU.format(f"{TITLE}<div>{BAR}</div><div><pre>Plain use.</pre><pre hidden>Other.</pre></div>"),
    "a tracker's object": TITLE + "<object data=//a.invalid/t height=1 onload=sent()></object>",
    "shipped tabs": TITLE + TABS + flight(element("$L1", "Other use.", title="Expert"), element("$L1", title="Basic")),
    "data in a script": TITLE + "<script>track({campaign: 'a slow decay'})</script>" + flight({"id": "slow decay"}),
    "a tracker and a film": TITLE + "<iframe src=/t width=0></iframe><iframe src=//a.invalid allow=encrypted-media>",
    "an answered question": MENU.format(f"{TITLE}<h2><button aria-expanded=false>Why?</button></h2><p hidden>So.</p>"),
    "a script that may leave": f"{TITLE}<script>if (isOld) location.replace('/new')</script>",
}


@pytest.mark.parametrize("body", ORDINARY.values(), ids=ORDINARY)
def test_on_an_ordinary_page_with_scripts_an_absence_holds(check, body):
    assert verdict(check(body)) == ("holds", None, 0)


def test_a_shell_is_read_from_the_markdown_that_it_names(check, web):
    web.pages["/docs/page.md"] = plain("# The memory\n\nFacts are kept.")
    shell = "<link rel=alternate type=text/markdown href=page.md>" + UNREAD["a mount point"]
    assert check(shell).outcome == "holds"
    web.pages["/docs/page.md"] = plain("# The memory\n\nA slow decay.")
    assert check(shell).outcome == "fails"
