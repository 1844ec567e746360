"""Every character that has a spelling is set by pdflatex with no package."""

import shutil
import subprocess

import pytest

from benchtrial.report.paper.characters import unbroken


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex on PATH")
def test_every_spelling_compiles_without_a_package(tmp_path):
    spellings = {unbroken(f"a{chr(code)}b") for code in range(0x20, 0x2800)}
    body = "\\par\n".join(sorted(latex for latex in spellings if "U+" not in latex))
    assert r"a$\Omega$b" in body
    assert r"a\ss{}b" in body
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", encoding="ascii"
    )
    command = ["pdflatex", "-draftmode", "-interaction=batchmode", "-no-shell-escape", "all.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert "Missing character" not in (tmp_path / "all.log").read_text(errors="replace")
