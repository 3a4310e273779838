"""Letters and marks that a file spells in its format's own way are found as they look."""

import pytest

from tests.support.project import verdict


def declaring(label, text, codec):
    return f'<meta charset="{label}"><p>{text}'.encode(codec)


SPELLED = [
    ("a.html", declaring("iso-8859-1", "We don’t sell", "cp1252"), "We don't sell"),
    ("a.html", declaring("US-ASCII", "a café—too", "cp1252"), "a café—too"),
    ("a.html", declaring("latin5", "Türkiye’de değil", "cp1254"), "Türkiye’de değil"),
    ("a.html", declaring("gb2312", "記憶", "gbk"), "記憶"),
    ("a.html", declaring("utf-16", "un café", "cp1252"), "un café"),
    ("a.bib", r"Sch{\"o}lkopf, Sch\"{u}tze, M\"uller", "Schölkopf, Schütze, Müller"),
    ("a.bib", r"Mart\'{\i}n, Fran\c{c}ois, \v Simon, Erd\H{o}s", "Martín, François, Šimon, Erdős"),
    ("a.bib", r"Gau{\ss}, {\L}ukasz, S\o ren", "Gauß, Łukasz, Søren"),
    ("a.tex", r"We \href{http://a.b/c_d}{never} \textcolor{red}{sell} data", "We never sell data"),
    ("a.tex", r"We never\footnote{Yet.} sell~\cite{a,b}\label{c} data", "We never sell data"),
    ("a.tex", r"``Never''---in 1--2 runs of \texttt{run} --all", "“Never”—in 1–2 runs of run --all"),
    ("a.tex", r"\ldots \centering\url{a} \large b \under c", "a b c"),
    ("a.1", r"We don\(aqt \[lq]sell\*(rq\(emever", "We don't “sell”—ever"),
    ("a.1", r"Sch\(:olkopf\[cq]s caf\[u00E9] \s-1API\s0\ key", "Schölkopf’s café API key"),
    ("a.rtf", r"{\rtf1\ansi\ansicpg1251 \'ef\'e0\'ec" + "\n" + r"\'ff\'f2\'fc}", "память"),
    ("a.rtf", r"{\rtf1\ansi\ansicpg936 \'bc\'c7\'d2\'e4}", "记忆"),
    ("a.rtf", r"{\rtf1\ansi\ansicpg9 caf\'e9\emdash too}", "café—too"),
]


@pytest.mark.parametrize(("name", "content", "text"), SPELLED, ids=range(len(SPELLED)))
def test_it_is_counted_and_quoted(project, name, content, text):
    assert project.check(f"probe = 'quote'\ntext = '''{text}'''", {name: content}).value == 1
    assert project.check(f"probe = 'count'\npaths = '{name}'\nterms = ['''{text}''']").value == 1


@pytest.mark.parametrize(
    ("content", "outcome"),
    [
        (r"{\rtf1\ansicpg1252{\fonttbl{\f1\fcharset204 A;}}\f1\'ef\'e0\'ec\'ff\'f2\'fc}", "inconclusive"),
        (r"{\rtf1\ansicpg1251 \'e4\'e0\'ed\'ed\'fb\'e5}", "holds"),
        (r"{\rtf1\ansicpg1252 \'93\'e9t\'e9\'94 caf\'e9}", "holds"),
    ],
)
def test_a_miss_in_rtf_is_a_bound_if_only_a_font_names_the_code_page(project, content, outcome):
    assert verdict(project.check('probe = "count"\nterms = ["память"]\nexpect = 0', {"a.rtf": content}))[0] == outcome
