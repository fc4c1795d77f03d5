"""Runs each page of the manual from top to bottom, in an empty folder.

A block marked `file=NAME` is written to that file, a `toml` block must pass `oddsmith check`, each
`$ ` line of a `console` block must succeed, and a `python` block must run.
"""
import os
import re
import subprocess
import sys

import pytest

from conftest import PROGRAM, ROOT

PAGES = [ROOT / "README.md", ROOT / "slurm" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def run(command, folder):
    path = f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path},
                          capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_shows_works(page, tmp_path):
    python = ""
    for language, name, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if name or language == "toml":
            (tmp_path / (name or "block.toml")).write_text(text, encoding="utf-8")
        if language == "toml":
            run([PROGRAM, "check", name or "block.toml"], tmp_path)
        elif language == "console":
            for command in re.findall(r"^\$ ((?:.*\\\n)*.*)", text, re.MULTILINE):
                run(["bash", "-c", command], tmp_path)
        elif language == "python":
            python += text
            run([sys.executable, "-c", python], tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text):
        assert (page.parent / target).exists(), target
