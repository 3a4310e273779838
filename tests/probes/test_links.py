import pytest

from tests.support.project import verdict

LINKS = 'probe = "links"'
FENCE = "    ```python\n    x = [[1, 2]]\n\n    y = [[3]]\n    ```\n"


def nested(depth):
    return "".join("  " * level + "- [a](a.md)\n" for level in range(depth))


# The lines that have a link.
PAGES = {
    "anchor.md": ('<p>\n<a class="x"\n href="b.md#c">b</a> <a href="https://example.com/c.md">c</a>\n', [2]),
    "component.mdx": ("<Card title='b' href='b.mdx' />\n\n`<a href='b.md'>`\n", [1]),
    "admonition.md": ("!!! note\n\n    [a](b.md)\n\n    ??? tip\n\n        [c][r]\n\n[r]: c.md\n", [3, 7]),
    "indented-code.md": ("Run:\n\n    [a](b.md)\n", []),
    "tabs.mdx": ('<Tabs>\n  <Tab title="x">\n\n    See [a](b.mdx).\n\n  </Tab>\n</Tabs>\n', [4]),
    "fence.mdx": (f"<Tabs>\n  <Tab>\n{FENCE}    [a](b.md)\n  </Tab>\n</Tabs>\n", [8]),
    "fence.md": (f"!!! note\n{FENCE}    [a](b.md)\n", [7]),
    "footnote.md": ("x[^1]\n\n[^1]: [a](b.md)\n\n    [[c]]\n", [3, 5]),
    "nested.md": (nested(14) + "\n[z](z.md)\n", [*range(1, 15), 16]),
    "embeds.md": ("![[pic.png|300]] [[paper.pdf#page=2]]\n![[note]]\n[[Node.js]]\n", [2, 3]),
    "comments.md": ("a <!-- [a](b.md) -->\n<!--\n\n[[b]]\n\n--> [[c]]\n`<!--` [[d]] `-->`\n", [6, 7]),
    "comment.mdx": ("{/* [a](b.md)\n\n[[b]] */}\n\n<pre>\n[[1]]\n</pre>\n", []),
    "toml.md": ('+++\r\n[[menu.main]]\r\nname="x"\r\n+++\r\n[[a]]\r\n', [5]),
    "yaml.md": ('---\nrelated: "[[a]]"\n---\n', [2]),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_link_counts_where_a_reader_would_see_one(project, name):
    content, lines = PAGES[name]
    result = project.check(LINKS, {name: content})
    assert (result.value, result.exact, [hit.line for hit in result.hits]) == (len(lines), True, lines)


def test_what_is_nested_too_deep_to_parse_makes_a_bound(project):
    result = project.check(LINKS + "\nexpect = 60", {"a.md": nested(60)})
    assert verdict(result)[:2] == ("inconclusive", "incomplete")


def test_indented_code_after_a_fence_with_a_tag_is_still_code(project):
    page = "```html\n<div>\n```\n\n    [a](b.md)\n\n[c](d.md)\n"
    assert project.check('probe = "links"\nunit = "relative"', {"a.md": page}).value == 1
