import json

import pytest

from tests.support.project import verdict


def calls(project, language, files, pattern="cache.touch($$$)", more=""):
    return project.check(
        f'probe = "structure"\nlanguage = "{language}"\npattern = "{pattern}"\n{more}', files, control=None
    )


@pytest.mark.parametrize(
    ("language", "name", "code", "found"),
    [
        (
            "ts",
            "a.ts",
            "// é😀\ncache?.touch(a); cache.touch?.(a); cache!.touch(a); cache?.touch<E>(a); cache.touch(a)",
            5,
        ),
        ("ts", "a.ts", "async function f() { await cache.touch<E>(a); await cache.touch(a); other?.touch(a) }", 2),
        ("ts", "a.tsx", "const a = <a href='?a&b=1' on={x && cache.touch(a)}>Help & feedback, Q&A</a>", 1),
        ("js", "a.js", "cache?.touch?.(a)", 1),
        ("rust", "a.rs", "async fn f() { cache.touch::<E>(a).await; }", 1),
        ("ruby", "a.rb", "cache&.touch(a)", 1),
        ("kotlin", "a.kt", "fun f() { cache?.touch<E>(a) }\n", 1),
        ("java", "a.java", "class A { void f() { cache.<E>touch(a); } }", 1),
        ("csharp", "a.cs", "class A { void F() { cache?.touch<E>(a); } }", 1),
    ],
)
def test_a_call_is_found_once_in_each_of_its_forms(project, language, name, code, found):
    result = calls(project, language, {name: code})
    assert (result.value, result.exact) == (found, True)
    assert all("touch" in hit.excerpt.match for hit in result.hits)


def test_a_pattern_that_spells_a_type_argument_finds_only_calls_with_one(project):
    code = "async function f() { await cache.touch<Map<a, b>>(a); cache.touch(a) }"
    assert calls(project, "ts", {"a.ts": code}, "cache.touch<$T>($$$)", 'capture = "T"').value == ["Map<a, b>"]


def test_components_are_read_with_their_templates_and_without_their_comments(project):
    vue = '<template>\n<a @click="cache.touch(1)">{{ cache.touch(2) }} cache.touch(no)</a></template>\n'
    vue += '<!-- <script>cache.touch(no)</script> -->\n<script setup lang="ts">\nlet a: B = cache.touch(3)\n</script>'
    svelte = "<script>cache.touch(4)</script>\n{#if cache.touch(5)}<a on:click={() => { cache.touch(6) }}/>{/if}"
    result = calls(project, "js", {"a.vue": vue, "b.svelte": svelte})
    assert ([hit.line for hit in result.hits], result.exact) == ([2, 2, 5, 1, 2, 2], True)


def test_a_notebooks_code_cells_are_read_and_one_that_does_not_parse_makes_a_bound(project):
    def notebook(*sources):
        cells = [{"cell_type": "code", "source": source.splitlines(keepends=True)} for source in sources]
        return json.dumps({"cells": [{"cell_type": "markdown", "source": ["cache.touch(no)"]}, *cells]}, indent=1)

    text = notebook("!pip install a\n%matplotlib inline\n%time cache.touch(1)", "%%bash\nls -l | wc")
    result = calls(project, "python", {"a.ipynb": text})
    assert (result.value, result.exact) == (1, True)
    assert "cache.touch(1)" in text.split("\n")[result.hits[0].line - 1]
    broken = calls(project, "python", {"a.ipynb": notebook("def f(:", "cache.touch(1)")}, more="expect = 1")
    assert verdict(broken) == ("inconclusive", "incomplete", 1)
