"""A PDF's symbols can be searched and copied."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from regviz.cli import main


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="it needs poppler")
@pytest.mark.parametrize(
    ("line", "symbols"),
    [
        ("--panel path --panel l2", ["λ = ", "wREG", "Ein"]),
        ("--panel path --notation islr", ["β2", "λ"]),
        ("mine.toml", ["Here λ and w", "β", "∇"]),
    ],
)
def test_symbols_in_a_pdf_can_be_searched(qapp, tmp_path, monkeypatch, line, symbols):
    monkeypatch.chdir(tmp_path)
    formulas = r"['\nabla \beta', '\begin{aligned}a&<b\end{aligned}']"
    step = f"title = 'S'\ntext = 'Here $\\lambda$ and $w$.'\nformulas = {formulas}\nscene.panels = ['fit']"
    Path("mine.toml").write_text(f"title = 'T'\n[[step]]\n{step}\n")
    assert main(["export", *line.split(), "-o", "a.pdf"]) == 0
    result = subprocess.run(
        ["pdftotext", "-enc", "UTF-8", "a.pdf", "-"], capture_output=True, encoding="utf-8", check=True
    )
    assert [symbol for symbol in symbols if symbol not in result.stdout] == [] and result.stderr == ""
    assert not re.search("[\ue000-\uf8ff]", result.stdout)
