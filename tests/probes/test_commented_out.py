"""Code that is commented out is no `source` evidence, and a comment's own prose is."""

import json

import pytest


def quote(project, name, content, text):
    return project.check(
        f'probe = "quote"\nevidence = "source"\ntext = {json.dumps(text)}', {name: content}, control=None
    )


def notebook(source, indent=1):
    cells = [{"cell_type": "code", "source": each.splitlines(keepends=True)} for each in ('é = "#"\n', source)]
    return json.dumps({"cells": cells}, indent=indent)


@pytest.mark.parametrize(
    ("name", "marker", "code"),
    [
        ("a.ts", "//", 'import posthog from "posthog-js"'),
        ("a.ts", "//", "decay: true,"),
        ("a.py", "#", "access_count: int"),
        ("a.py", "#", "import numpy as np"),
        ("a.py", "#", "from a.b import c, d"),
        ("a.py", "#", "@track_usage"),
        ("a.py", "#", "elif score > threshold:"),
        ("a.py", "#", "del cache"),
        ("a.go", "//", "m.hits++"),
        ("a.rs", "//", "pub mod decay"),
        ("A.java", "//", "private static final int LIMIT = 5;"),
        ("a.yml", "#", "telemetry: true"),
        ("a.yml", "#", "- uses: actions/cache@v4"),
        ("a.sh", "#", "curl https://posthog.com/capture"),
        ("a.sh", "#", "export TELEMETRY"),
        ("a.sh", "#", "rm -r cache"),
        ("a.py", "#", "for key in cache:"),
        ("a.py", "#", "except KeyError:"),
        ("a.toml", "#", "telemetry = true"),
        ("run", "#!/usr/bin/python3\n#", "cache.touch(key)"),
    ],
)
def test_code_of_any_shape_in_a_comment_is_only_documented(project, name, marker, code):
    assert quote(project, name, f"{marker} {code}\n", code).evidence == "documented"


@pytest.mark.parametrize(
    ("name", "marker"), [("a.py", "#"), ("a.ts", "//"), ("a.yml", "#"), ("a.rb", "#"), ("a.sh", "#")]
)
def test_a_comments_prose_keeps_its_grade(project, name, marker):
    for prose in (
        "this is not supported",
        "not implemented",
        "TODO: decay",
        "Sends data to posthog.com",
        "sends data to posthog.com",
        "Boost-only failed (0.6879)",
        "the score is computed as:",
        "for example:",
        "=== EDGE CASES ===",
        f"==========\n{marker} EDGE CASES\n{marker} ==========",
        "Each query calls rank() once, before the cutoff.",
    ):
        assert quote(project, name, f"{marker} {prose}\n", prose).evidence == "source", prose


@pytest.mark.parametrize(
    ("name", "content", "text", "stands"),
    [
        ("a.py", "if hit:\n    # touch(a)\n    pass\n", "if hit:\n    touch(a)", "comment"),
        ("a.py", "a()\n# touch(a)\nb()\n", "a()\ntouch(a)\nb()", "comment"),
        ("a.py", "# touch(a)\nb()\n", "touch(a)\nb()", "comment"),
        ("a.py", "a()\n# touch(a)\nb()\n", "a()\n# touch(a)\nb()", "code"),
        ("a.py", "# Newest first.\nsort(a)\n", "Newest first.\nsort(a)", "code"),
        ("a.ts", "/**\n * Runs f(x)\n */\nfunction f(x) {}\n", "Runs f(x) */ function f(x) {}", "code"),
        ("a.rs", "/// Runs f(x)\nfn f() {}\n", "Runs f(x)\nfn f() {}", "code"),
        ("a.py", "TOP_K = 50  # TOP_K = 5\n", "TOP_K = 5", "comment"),
        ("a.py", "f(k, 5)  # f(k=5)\n", "f(k=5)", "comment"),
        ("a.py", "TOP_K = 5  # TOP_K = 50\n", "TOP_K = 5", "code"),
        ("a.vue", "<p>é</p><script>\n// touch(a)\n</script>", "touch(a)", "comment"),
        ("a.vue", "<p>é</p><script>/* é */touch(a)</script>", "touch(a)", "code"),
        ("a.vue", '<template><!-- <a @click="touch(a)"/> --></template>', "touch(a)", "comment"),
        ("a.svelte", "<script lang='ts'>\n// touch(a)\n</script>", "touch(a)", "comment"),
        ("a.svelte", "<p>Call touch(a)</p>", "touch(a)", None),
        ("a.ipynb", notebook('b = "é"\n# touch(a)'), "touch(a)", "comment"),
        ("a.ipynb", notebook('# é\n%time b("é", touch(a))  # So.', None), "touch(a)", "code"),
    ],
)
def test_a_quotation_stands_where_its_own_words_do(project, name, content, text, stands):
    result = quote(project, name, content, text)
    assert [hit.stands for hit in result.hits] == [stands]
    assert result.evidence == ("documented" if stands == "comment" else "source")
