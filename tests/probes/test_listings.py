import pytest

from tests.support.project import verdict

NOTES = {
    "a.md": (
        "[[b]] and [b](b.md#top) and [web](https://example.com/c.md) and [here](#top)\n"
        "![picture](p.md) `[[code]]` \\[[escaped]] [file](data.csv) [ref][r]\n\n"
        "```\n[[fenced]] [x](x.md)\n```\n\n[r]: ../c.md\n"
    ),
    "b.txt": "[[not markdown]]",
}


@pytest.mark.parametrize(("unit", "value"), [("files", 2), ("lines", 3), ("bytes", 7)])
def test_files_needs_no_control(project, unit, value):
    keys = f'probe = "files"\nunit = "{unit}"\npaths = "src/"\nexpect = {value}'
    assert project.check(keys, {"src/a": "1\n2\n", "src/b": "end"}, control=None).outcome == "holds"


@pytest.mark.parametrize(("unit", "exact"), [("files", True), ("lines", False), ("bytes", False)])
def test_a_missing_blob_is_still_a_file_but_has_no_size(project, repository, unit, exact):
    repository.commit({"a": "one", "b": "two"})
    repository.lose("b")
    assert project.check(f'probe = "files"\nunit = "{unit}"', corpus=repository.local).exact is exact


def test_tree_lists_one_level_and_compares_without_order(project):
    files = {"apps/web/a": "", "apps/docs/b/c": "", "apps/x.md": "", "apps2/y": ""}
    assert project.check('probe = "tree"\npath = "apps/"\nexpect = ["x.md", "web", "docs"]', files).outcome == "holds"


def test_a_missing_folder_or_file_is_the_finding(project):
    assert verdict(project.check('probe = "tree"\npath = "x"\nexpect = { contains = ["a"] }', {})) == (
        "fails",
        None,
        [],
    )
    assert verdict(project.check('probe = "files"\npaths = "x"\nexpect = 1', {})) == ("fails", None, 0)


@pytest.mark.parametrize(("unit", "lines"), [("all", [1, 1, 2]), ("wikilinks", [1]), ("relative", [1, 2])])
def test_links_are_those_between_markdown_files_outside_code(project, unit, lines):
    result = project.check(f'probe = "links"\nunit = "{unit}"', NOTES)
    assert (result.value, [hit.line for hit in result.hits]) == (len(lines), lines)
