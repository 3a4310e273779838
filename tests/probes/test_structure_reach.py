"""`structure` finds a call in any shape and wherever its language is written, or says that its zero is a bound."""

import json

import pytest


def calls(project, language, files, more="", pattern="cache.touch($$$)", control=None):
    keys = f'probe = "structure"\nlanguage = "{language}"\npattern = "{pattern}"\n{more}'
    return project.check(keys, files, control=control)


@pytest.mark.parametrize(
    ("language", "name", "code", "found"),
    [
        ("python", "a.py", "\n\n  # é\ncache.touch(k for k in cache.touch(j for j in a)); cache.touch(a)", 3),
        ("python", "a.py", "f(a, *cache.touch(a)); [*cache.touch(a)]; (cache).touch(a); (a or cache).touch(a)", 3),
        ("ts", "a.ts", "(cache as any)?.touch(a); (0, cache.touch)(a); cache.touch`a`; (a || cache).touch(a)", 3),
        ("ruby", "a.rb", "cache.touch a\ncache.touch { a }\ncache.touch(a)\ncache.touch = 1\ncache&.touch", 4),
        ("kotlin", "a.kt", "fun f() {\n cache.touch { a }\n cache!!.touch(a)\n cache.touch(a) { a }\n}\n", 3),
        ("swift", "a.swift", "cache.touch { a }\ncache!.touch(a)\nlet b = !cache.touch(a)\n", 3),
        ("swift", "a.swift", "let b = a + cache.touch(a) * cache.touch(a)\nlet c = a < cache.touch(a)\n", 3),
        ("scala", "a.scala", "object A { cache.touch { a }; cache.touch[E](a) }", 2),
        ("lua", "a.lua", "cache.touch 'a'\ncache.touch{a}\ncache.touch(a)", 3),
        ("elixir", "a.ex", "cache.touch a\ncache.touch(a)\n", 2),
        ("go", "a.go", "package a\nfunc f() { cache.touch(a); cache.touch(); defer cache.touch(a, b) }\n", 3),
        ("dart", "a.dart", "void f() { cache.touch(a); cache?.touch<E>(a); }", 2),
        ("rust", "a.rs", 'fn f() { log::info!("cache.touch(a)", vec![cache.touch(a)]); cache.touch(a); }', 2),
    ],
)
def test_a_call_is_found_once_whatever_its_shape(project, language, name, code, found):
    result = calls(project, language, {name: code})
    assert (result.value, result.exact) == (found, True)
    assert all("cache" in hit.excerpt.match and hit.excerpt.match in code for hit in result.hits)


def test_what_is_captured_is_the_code_as_written(project):
    files = {"a.py": "\nx = sum(a for a in b) + sum(c for c in d)"}
    result = calls(project, "python", files, 'capture = "A"', "sum($A)")
    assert (result.value, result.hits[0].line) == (["a for a in b", "c for c in d"], 2)


def test_a_macro_is_no_call_of_its_name(project):
    assert calls(project, "rust", {"a.rs": "fn f() { write!(a, write!(b)); }"}, pattern="write($$$)").value == 0


@pytest.mark.parametrize(
    ("language", "name", "code", "pattern"),
    [
        ("rust", "a.rs", "fn f() { assert!(matches!(a, Event::Track(_) | Event::Track(1))); }", "Event::Track($$$)"),
        ("rust", "a.rs", "fn f() { if cfg!(any(unix, windows)) {} }", "any($$$)"),
        ("rust", "a.rs", "fn f() { track(vec![1]); }", "track([$$$])"),
        ("swift", "a.swift", "track(!enabled)", "track(enabled)"),
        ("swift", "a.swift", "let a = !track(!user.agreed())", "track(user.agreed())"),
        ("python", "a.py", "track([*user.ids()])", "track([user.ids()])"),
    ],
)
def test_respelling_makes_no_call_that_is_not_there(project, language, name, code, pattern):
    assert calls(project, language, {name: code}, pattern=pattern).value == 0


@pytest.mark.parametrize(
    ("name", "code", "pattern", "captured"),
    [
        ("a.rs", 'fn f() { assert_eq!(std::format!("a").len(), 1); }', "$A.len()", ['std::format!("a")']),
        ("a.rs", "fn f() { matches!(g::<A, B>(c.t(1)), Some(_) if c.t(2)); }", "c.t($A)", ["1", "2"]),
        ("a.rs", 'fn f() { json!({"a": c.t(1), "b": {"c": c.t(2)}}); }', "c.t($A)", ["1", "2"]),
        ("a.swift", "f(!c.t(!a.b()), -c.t(1))", "c.t($A)", ["!a.b()", "1"]),
    ],
)
def test_respelling_takes_nothing_from_a_capture(project, name, code, pattern, captured):
    assert calls(project, name[2:], {name: code}, 'capture = "A"', pattern).value == captured


@pytest.mark.parametrize(
    ("language", "name", "code"),
    [("go", "a.go", "package a\nfunc f() { cache.touch(a) }\n"), ("python", "a.py", "cache.touch(a)")],
)
def test_a_large_file_with_no_ending_that_was_left_out_is_no_script(project, language, name, code):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n"
    result = calls(project, language, {name: code, "bin/tool": pointer})
    assert (result.value, result.exact) == (1, True)


def test_a_cell_may_hold_half_of_a_surrogate_pair(project):
    files = {"a.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": ['cache.touch("\ud83d")  # decay']}]})}
    assert calls(project, "python", files).value == 1
    result = project.check('probe = "count"\nterms = ["decay"]', files, control=None)
    assert [hit.stands for hit in result.hits] == ["comment"]


def test_a_script_is_in_the_language_of_its_first_line(project):
    files = {
        "LICENSE": "cache.touch(",
        "run": "#!/bin/sh\ncache.touch(",
        "cli": "#!/usr/bin/env python3\ncache.touch(k)",
    }
    result = calls(project, "python", files)
    assert (result.value, result.exact, result.coverage.text) == (1, True, 1)
    assert calls(project, "python", files, "expect = 0", "other($$$)", control="touch").outcome == "holds"
    assert calls(project, "ruby", files).reason == "empty-scope"


@pytest.mark.parametrize(
    ("name", "component", "exact"),
    [
        ("a.vue", '<template><a v-for="(x, i) of cache.touch(k)"/></template>', True),
        ("a.vue", "<template><a v-for='{ x } in cache.touch(k)'/></template>", True),
        ("a.vue", "<template><a @click=cache.touch(k)></a></template>", True),
        ("a.vue", "<template><style-picker /></template><script>cache.touch(k)</script><style>a{}</style>", True),
        ("a.vue", '<template lang="html"><script-editor /><Script /></template><script>cache.touch(k)</script>', True),
        ("a.vue", '<style src="a.css" /><script src="a.js" /><script setup>cache.touch(k)</script>', True),
        ("a.vue", '<template lang="pug">\na(@click="b()")\n</template><script>cache.touch(k)</script>', False),
        ("a.svelte", "{#each cache.touch(k) as { a }, i (a)}<p/>{/each}", True),
    ],
)
def test_a_component_is_read_whole_or_is_a_bound(project, name, component, exact):
    result = calls(project, "ts", {name: component})
    assert (result.value, result.exact) == (1, exact)


@pytest.mark.parametrize(
    ("before", "found", "exact"),
    [
        ("%%writefile -a app.py\n", 1, True),
        ("%%file app.py\n", 1, True),
        ("%%python\n", 1, True),
        ("%%ipytest -q\n", 1, True),
        ("t = %timeit -n 10 -o ", 1, True),
        ("%%timeit a = ", 1, True),
        ("pip install -U a==1.0\ncd ..\n", 1, True),
        ("env = 1\nrun if a else ", 1, True),
        ("%%writefile notes.txt\nDo not ", 0, True),
        ("%%bash\necho ", 0, True),
        ("%%unheard_of\nDo not ever ", 0, False),
    ],
)
def test_a_cell_is_python_unless_its_magic_names_another_language(project, before, found, exact):
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": f"{before}cache.touch(k)"}]})
    result = calls(project, "python", {"a.ipynb": notebook, "b.py": "b()"}, 'specimen = "cache.touch(k)"')
    assert (result.value, result.exact) == (found, exact)
