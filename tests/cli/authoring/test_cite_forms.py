"""Wherever and however an article quotes, the quotation is listed, and only what a claim shows is checked."""

import json

import pytest

from vendorprobe.cli.authoring.article import read_article

SAID = "we read all your mail"


def texts(project, name, article):
    project.write({name: article.replace("%s", SAID)})
    return [each.text for each in read_article(str(project.root / name), 5)]


@pytest.mark.parametrize(
    ("name", "article"),
    [
        ("a.txt", 'It says,"%s" there.'),
        ("a.txt", 'It says"%s" there.'),
        ("a.txt", 'It says " %s " there.'),
        ("a.txt", "他说‘%s’。"),
        ("a.txt", "그는 ‘%s’라고 말했다."),
        ("a.txt", "It says ‘%s’¹ there, and the users’ view of the '90s is the users' own."),
        ("a.txt", 'On a 5" disk it says "%s".'),
        ("a.html", "<p>It says ‘%s’<sup>1</sup> there.</p>"),
        ("a.html", "<p>It says ‘%s’<sup>a</sup> there.</p>"),
        ("a.html", "<title>It says “%s”</title><p>My own words.</p>"),
        ("a.html", "<blockquote><div>%s</div></blockquote><p>My own words.</p>"),
        ("a.html", "<blockquote><ul><li>%s</li></ul><footer>The policy</footer></blockquote>My own words."),
        ("a.html", "<blockquote><p>%s</p><p>— The policy</p></blockquote>"),
        ("a.md", "It says ‘%s’<sup>a</sup> there."),
        ("a.md", '!!! note "My own title"\n\n    It says "%s".\n\n    ```\n    a = "no quotation"\n    ```\n'),
        ("a.md", '??? tip\n    First.\n\n    It says "%s".\n\nCode:\n\n    a = "no quotation"\n'),
        ("a.md", "!!! quote\n\n    %s\n\nMy own words."),
        ("a.md", '!!! quote "The policy"\n    %s\n\nMy own words.'),
        ("a.md", '<Note>\n\n    It says "%s".\n\n</Note>\n'),
        ("a.mdx", '<Note>\n\nFirst.\n\n    It says "%s".\n\n</Note>\n'),
        ("a.md", 'So.[^1]\n\n[^1]: Policy, "%s"\n'),
        ("a.md", 'So.[^1]\n\n[^1]: Policy.\n\n    It says "%s".\n'),
        ("a.md", "---\ntitle: It says “%s”\n---\nSo."),
        ("a.md", '---\ntitle: "It says \\"%s\\""\ntags: ["no quotation"]\n---\nSo.'),
        ("a.md", "+++\ntitle = 'It says \"%s\"'\n+++\nSo."),
        ("a.md", "<blockquote>\n\n%s\n\n</blockquote>\n\nMy own words."),
        ("a.md", "> <div>%s</div>"),
        ("a.md", "> %s[^1]\n>\n> — The policy\n"),
        ("a.md", '> "%s" — The policy\n'),
        ("a.md", '> [!NOTE]\n> My own words, and "%s".\n'),
        ("a.md", "> [!NOTE]\n> My own words.\n>\n> > %s\n"),
        ("a.md", '> "%s" ([source](https://example.com))'),
        ("a.md", '> "%s" (Privacy policy) (emphasis mine).'),
        ("a.md", '> "%s" - Acme privacy policy'),
        ("a.md", '> "%s" — Acme Inc.'),
        ("a.md", '> "%s" the policy says.'),
        ("a.tex", "\\begin{quote}``%s'' (Acme, 2024)\\end{quote}"),
        ("a.md", "In '24 they said \"%s\" and the vendors' claims held."),
        ("a.md", "Since '24 the vendors' claims held. Ask 'em for the users' view: \"%s\""),
        ("a.html", "<blockquote><p>%s</p><cite>The policy</cite></blockquote>"),
        ("a.html", "<blockquote>“%s” <cite>The policy.</cite></blockquote>"),
        ("a.html", "<blockquote><p>%s</p><p>— Jo, <cite>The policy</cite></p></blockquote>"),
        ("a.html", "<p>It says “we read <cite>all</cite> your mail”.</p>"),
        ("a.md", "<blockquote><p>%s</p><cite>The policy</cite></blockquote>"),
        ("a.md", "> %s\n>\n> — Acme Inc."),
        ("a.md", '"%s"\n\n```html\n<p>x</p>\n```\n\n    x = "no quotation"\n'),
        ("a.md", "> [!quote]\n> %s\n"),
        ("a.tex", "So:\n\\begin{quote}\n``%s''\n\\end{quote}\nMy own words."),
    ],
)
def test_a_quotation_is_listed_and_the_authors_own_words_are_not(project, name, article):
    assert texts(project, name, article) == [SAID]


@pytest.mark.parametrize(
    ("name", "article", "listed"),
    [
        ("a.md", '> "It is safe." And %s.', [f'"It is safe." And {SAID}.']),
        ("a.tex", "\\begin{quote}``Safe'', and %s\\end{quote}", [f'"Safe", and {SAID}']),
        ("a.md", '> "It is safe." (Daily %s.)', [f'"It is safe." (Daily {SAID}.)']),
        ("a.md", '> "It is safe" - but %s', [f'"It is safe" - but {SAID}']),
        ("a.md", '> "It is safe." (The policy) And %s.', [f'"It is safe." (The policy) And {SAID}.']),
        ("a.md", '> "It is safe." (Acme, "Our policy")', ["It is safe.", "Our policy"]),
        ("a.txt", "It is gone in '30 days' or '24 hours' there.", ["30 days", "24 hours"]),
        ("a.md", "> It is safe.\n> <cite>The policy</cite>", ["It is safe."]),
        ("a.html", "<blockquote>We sell it to <cite>The Post</cite></blockquote>", ["We sell it to The Post"]),
        ("a.md", "> It is safe.\n>\n> — We sell it to Acme Inc.", ["It is safe.", "— We sell it to Acme Inc."]),
        ("a.md", "> It is safe.\n> — The policy", ["It is safe."]),
        ("a.md", "> It is safe\n> — and %s", [f"It is safe — and {SAID}"]),
        ("a.md", "> It is safe.\n>\n> — And %s.", ["It is safe.", f"— And {SAID}."]),
        ("a.md", "> — %s", [f"— {SAID}"]),
        ("a.txt", "It says ‘100 percent is sold’.", ["100 percent is sold"]),
        ("a.txt", "It says 'since '99 %s'.", [f"since '99 {SAID}"]),
        ("a.txt", "It says ‘our users’ data is sold’.", ["our users' data is sold"]),
        ("a.txt", 'It says "a 5" disk is sold".', ['a 5" disk is sold']),
    ],
)
def test_a_quotation_is_listed_whole(project, name, article, listed):
    assert texts(project, name, article) == listed


def statuses(project, passage, article, more=""):
    project.write({"docs/a.md": passage, "post.md": article})
    project.claim(f'probe = "quote"\ntext = "{passage}"\n{more}')
    return {each["status"] for each in json.loads(project.call("cite", "post.md", "--json").stdout)["quotations"]}


@pytest.mark.parametrize(
    ("expect", "status"),
    [("0", "found"), ("{ at_most = 2 }", "found"), ("1", "checked"), ("{ at_least = 1, at_most = 2 }", "checked")],
)
def test_only_a_claim_that_needs_its_text_checks_a_quotation(project, expect, status):
    assert statuses(project, SAID, f'"{SAID}"', f"expect = {expect}") == {status}


@pytest.mark.parametrize(
    ("between", "status"),
    [
        *((each, "elided") for each in ("may", "MAY", "plan to", "used to", "protect you. Others")),
        *((each, "elided") for each in ("at about 5 sites", "where required", "provided you agree")),
        *((each, "checked") for each in ("at Acme", "in May", "as of 3 May 2024", "talk about it and")),
        *((each, "checked") for each in ("in Oslo, where servers stand,", "run what is used to", "add triples to and")),
    ],
)
def test_an_ellipsis_may_not_drop_a_hedge_or_splice_two_sentences(project, between, status):
    assert statuses(project, f"We {between} share data.", '"We … share data"') == {status}
