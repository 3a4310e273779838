import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from vendorprobe.probes.scan.document import Document
from vendorprobe.probes.text.finder import QuoteFinder
from vendorprobe.probes.text.prose import Prose, normalise, without_markup

texts = st.text(st.sampled_from('abK e\u0301é\n\t\u00a0\u00ad\u200b“”’"\u212a') | st.characters(codec="utf-8"))
marked = st.lists(st.sampled_from(["a", "bc", " ", "\n", "*", "**", "_", "`", "[", "](x)", "// ", "# ", "é"])).map(
    "".join
)


@given(texts)
def test_normalising_twice_or_from_another_form_changes_nothing(text):
    once = normalise(text)
    assert normalise(once) == once == normalise(unicodedata.normalize("NFD", text))


@given(texts)
def test_a_document_is_normalised_as_a_quote_is(text):
    assert Prose(text.encode(), markup=True).data.decode().strip() == normalise(text)


@given(marked)
def test_leaving_markup_out_keeps_every_line(text):
    assert without_markup(text).count("\n") == text.count("\n")


@given(texts | marked, st.data())
def test_any_passage_of_a_document_is_found_in_it(text, data):
    for form in (normalise(text), normalise(without_markup(text))):
        words = form.split(" ")
        start = data.draw(st.integers(0, len(words) - 1))
        passage = " ".join(words[start : start + data.draw(st.integers(1, 4))])
        if passage and (form == normalise(text) or passage == normalise(without_markup(passage))):
            assert QuoteFinder(passage).examine(Document(text.encode())).found >= 1
