"""Programs past each of the search's limits. Detail is lost there, and a write never is."""

import pytest

from tests.probes.trace.programs.python import CONTROL, program
from tests.support.tracing import reached, trace
from vendorprobe.probes.trace.resolve import callers, fields, frames, resolver


def times(count, text):
    return "".join(text.replace("#", str(number)) for number in range(count))


# With so many callers before it, the last call's arguments are kept with ever less detail.
@pytest.mark.parametrize("before", [count + 1 for count in frames.LEVELS[:-1]])
@pytest.mark.parametrize(
    ("use", "given", "value"),
    [
        ("x.touch(1)", "Store()", ["Store.touch"]),
        ("x.touch(1)", "KEPT", ["Store.touch"]),
        ("x.touch(1)", "Preview()", []),
        ("x['a'](1)", "{'a': lambda id: Store().touch(id)}", ["Store.touch"]),
        ("[f(1) for f in x]", "list([Store().touch])", ["Store.touch"]),
        ("x.execute(TOUCH)", "sqlite3.connect('a')", ["use"]),
        ("KEPT.db.execute(x)", "TOUCH", ["search"]),
        ("KEPT.db.execute(x)", "'SELECT 1'", []),
        ("x.floor(1)", "math", []),
    ],
)
def test_a_function_with_many_callers_still_tells_what_each_gave(before, use, given, value):
    others = times(before, " use(None, lambda: #)\n")
    text = f"import math\nKEPT = Store()\ndef use(x, f=None): {use}\ndef search():\n{others} use({given})"
    found = trace(program(text), "search", CONTROL)
    assert [sink.partition(":")[2] for sink in found.sinks] == value


@pytest.mark.parametrize("before", [count + 1 for count in frames.LEVELS[:-1]])
@pytest.mark.parametrize(
    ("use", "given"),
    [
        ("x[0].touch(1)", "[Store()]"),
        ("x[0](1)", "[Store().touch]"),
        ("x[0][0][0].touch(1)", "list([list([list([Store()])])])"),
    ],
)
def test_what_is_lost_of_an_argument_is_still_a_lead_or_a_bound(before, use, given):
    others = times(before, " use(None, lambda: #)\n")
    text = program(f"def use(x, f=None): {use}\ndef search():\n{others} use({given})")
    assert reached(text, "search", CONTROL) in (["Store.touch"], ["?"], ["Store.touch", "?"])


PAST_A_LIMIT = {
    "sets of arguments": "def use(f): f()\ndef search():\n" + times(frames.LEVELS[-1] + 1, " use(lambda: #)\n"),
    "callers": "def search(s): s.touch(1)\n" + times(callers.MOST_CALLS + 1, "search(Preview())\n"),
    "files of callers": "def search(s): s.touch(1)\n"
    + times(callers.MOST_FILES, "--- c#.py\nfrom shelf.api import *\nsearch(Preview())\n"),
    "callers of callers": "def search(s): s.touch(1)\ndef f(s): search(s)\ndef fx(s): f(s)\n"
    + "".join(f"def f{'x' * (n + 1)}(s): f{'x' * n}(s)\n" for n in range(1, callers.MOST_CLIMBS + 2)),
    "files that set a field": "class A:\n x = None\ndef search(a: A): a.x.touch(1)\n"
    + times(fields.MOST_FILES + 1, "--- c#.py\nthing.x = 1\n"),
    "assignments in a row": "s0 = Store()\n"
    + "".join(f"s{n + 1} = s{n}\n" for n in range(resolver.DEEPEST))
    + f"def search(): s{resolver.DEEPEST}.touch(1)",
    "lists in lists": "def search():\n a = list([list([list([list([list([Store()])])])])])\n a[0][0][0][0][0].touch(1)",
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_the_answer_is_only_a_bound_past_too_many(kind):
    assert "?" in reached(program(PAST_A_LIMIT[kind]), "search", CONTROL)


def test_a_search_that_runs_out_of_steps_says_so(monkeypatch):
    monkeypatch.setattr(resolver, "MOST_STEPS", 5)
    found = trace(program("def search(): Store().touch(1)"), "search")
    assert (found.sinks, found.exhausted) == ([], True)


def test_a_registry_is_resolved_however_many_use_its_decorator_or_its_name():
    registering = "def register(name):\n def add(found):\n  R[name] = found\n  return found\n return add\n"
    classes = (
        times(callers.MOST_CALLS, "@register('#')\nclass A#(Preview): pass\n") + "@register('s')\nclass S(Store): 1"
    )
    namesakes = times(callers.MOST_FILES, "--- c#.py\nset().add(1)\n")
    text = f"R = {{}}\n{registering}{classes}\ndef search(k): R[k]().touch(1)\n{namesakes}"
    assert reached(program(text), "search", CONTROL) == ["Store.touch"]


def test_a_class_named_in_many_files_is_still_followed_to_where_it_is_built():
    text = "class A:\n def __init__(s, x): s.x = x\ndef search(a: A): a.x.touch(1)\nA(Store())\n"
    annotating = times(callers.MOST_FILES, "--- c#.py\nthing: A\n")
    assert reached(program(text + annotating), "search", CONTROL) == ["Store.touch"]


def test_a_buffer_with_a_common_name_is_still_followed_to_its_worker():
    text = "import atexit\nB = []\ndef search(): B.append(1)\n@atexit.register\ndef flush(): Store().touch(B.pop())\n"
    assert reached(program(text + times(20, "--- c#.py\nB = 1\n")), "search", CONTROL) == ["Store.touch"]


def test_a_write_among_many_spellings_of_a_statement_is_kept():
    choices = " or ".join([*(f"'SELECT {n} FROM'" for n in range(20)), "'DELETE FROM'"])
    text = program(f"def search(s: Store): s.db.execute(({choices}) + ' notes')")
    assert reached(text, "search", CONTROL) == ["search"]


def test_a_field_in_the_middle_of_several_cycles_is_not_remembered_as_empty():
    again = times(4, " def again#(s): s.y = s.x\n")
    text = f"class A:\n def start(s):\n  s.y = Store()\n  s.x = s.y\n{again}def search(a: A): a.y.find(1), a.x.touch(1)"
    assert reached(program(text), "search", CONTROL) == ["Store.touch"]
