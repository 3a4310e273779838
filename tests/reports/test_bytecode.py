"""Compiled templates are kept between runs, and never change what is rendered."""

import shutil
import sys

import pytest
from jinja2 import Environment, FileSystemLoader

from vendorprobe import VendorprobeError, shipped
from vendorprobe.reports.bytecode import Bytecode
from vendorprobe.reports.templating import templates_for


class Counting(Environment):
    compilations = 0

    def compile(self, *args, **options):
        self.compilations += 1
        return super().compile(*args, **options)


def rendered(folder, autoescape=False):
    """The text, and how many templates had to be compiled for it."""
    cache = Bytecode(folder, autoescape)
    templates = Counting(loader=FileSystemLoader(folder), bytecode_cache=cache, autoescape=autoescape)
    return templates.get_template("page.j2").render(name="<b>"), templates.compilations


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    (tmp_path / "page.j2").write_text("Hello {{ name }}")
    assert rendered(tmp_path) == ("Hello <b>", 1)
    return tmp_path


def test_a_template_is_compiled_again_only_when_it_has_changed(folder):
    assert rendered(folder) == ("Hello <b>", 0)
    (folder / "page.j2").write_text("Goodbye {{ name }}")
    assert rendered(folder) == ("Goodbye <b>", 1)


def test_code_that_escapes_nothing_is_never_used_for_a_page(folder):
    assert rendered(folder, autoescape=True) == ("Hello &lt;b&gt;", 1)


def test_damaged_code_is_replaced(folder):
    (kept,) = (folder / "__pycache__").iterdir()
    kept.write_bytes(kept.read_bytes().replace(b"Hello", b"Jello"))
    assert [rendered(folder), rendered(folder)] == [("Hello <b>", 1), ("Hello <b>", 0)]


def test_a_folder_that_cannot_be_written_only_costs_time(folder):
    shutil.rmtree(folder / "__pycache__")
    (folder / "__pycache__").touch()
    assert rendered(folder) == ("Hello <b>", 1)


def test_nothing_is_kept_where_python_keeps_nothing(folder, monkeypatch):
    shutil.rmtree(folder / "__pycache__")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert rendered(folder) == ("Hello <b>", 1)
    assert not (folder / "__pycache__").exists()


def test_the_sandbox_never_runs_code_that_was_compiled_outside_it(folder, monkeypatch):
    monkeypatch.setattr(shipped, "TEMPLATES", folder)
    (folder / "page.j2").write_text("{{ names.pop() }}")
    assert templates_for(None, finalize=str).render("page.j2", names=["last"]) == "last"
    with pytest.raises(VendorprobeError, match="unsafe"):
        templates_for(folder / "mine", finalize=str).render("page.j2", names=["last"])
