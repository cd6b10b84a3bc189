import sys

from lib import subprocess


def test_output():
    assert subprocess.check_output(["echo", "ash"], text=True) == "ash\n"


def test_quoting():
    assert subprocess.list2cmdline(["a b", "c"]) == '"a b" c'


def test_passes_options_on(monkeypatch):
    monkeypatch.setattr(sys, "_xoptions", {"frozen_modules": "off"})
    assert "frozen_modules=off" in subprocess._args_from_interpreter_flags()
