"""The chapters as notebooks, run in a real kernel."""

import json
import os
from unittest import mock

import pytest
from answers import COURSE, WRONG

from mapreduce_fp.course.learner.laying_out import lay_out
from mapreduce_fp.course.learner.notebooks import notebook_place
from mapreduce_fp.course.stubs import code_of

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")


def run_notebook(root, chapter, answers):
    """Type some answers into a chapter's notebook, run it all, and give each verdict's outputs."""
    path = root / "exercises" / notebook_place(chapter)
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    cells = {
        cell.metadata["exercise"]: cell for cell in notebook.cells if "exercise" in cell.metadata
    }
    for name, source in answers.items():
        cells[name].source = cells[name].source.replace(code_of(COURSE.stub(name)), source)
    with mock.patch.dict(os.environ, IPYTHONDIR=str(root / "ipython")):
        client = nbclient.NotebookClient(notebook, timeout=300, startup_timeout=300)
        client.config.KernelManager.ip = "127.0.0.1"
        client.execute(cwd=str(path.parent))
    for cell in notebook.cells:
        has_raised = any(output.output_type == "error" for output in cell.get("outputs", []))
        assert has_raised == ("raises-exception" in cell.metadata.get("tags", [])), cell.source
    return {name: cell.outputs[-1].data for name, cell in cells.items()}


@pytest.mark.parametrize("chapter", COURSE.chapter_names)
def test_a_notebook_filled_in_with_the_solutions_passes(chapter, tmp_path):
    lay_out(COURSE, tmp_path, notebooks=True)
    names = COURSE.exercises_in(chapter)
    shown = run_notebook(tmp_path, chapter, {n: code_of(COURSE.solution(n)) for n in names})
    assert list(shown) == names
    for name, output in shown.items():
        assert output["text/plain"].startswith(f"{name}: passed"), output["text/plain"]
        assert 'class="mapreduce-verdict passed' in output["text/html"]
    progress = json.loads((tmp_path / ".mapreduce_fp/progress.json").read_text())
    assert progress["notebooks"] == dict.fromkeys(names, "passed")


def test_a_notebook_runs_unfinished_and_its_progress_shows_in_commands(command, tmp_path):
    command("init", "--notebooks")
    markup = "def vowel_count(lines): return ['<script>$1$</script>']"
    answers = {"word_count": code_of(WRONG), "vowel_count": markup}
    answers["words_used_once"] = (
        "from word_count import word_count\ndef words_used_once(lines): return word_count(lines)"
    )
    shown = run_notebook(tmp_path, "ch2_counting", answers | {"grep": COURSE.solution("grep")})
    assert "expected" in shown["word_count"]["text/html"]
    assert "&lt;script&gt;" in shown["vowel_count"]["text/html"]
    assert "<script" not in shown["vowel_count"]["text/html"]
    assert "Delete that import" in shown["words_used_once"]["text/plain"]
    assert shown["most_frequent"]["text/plain"].startswith("most_frequent: not started")

    assert "passed it in a notebook" in command("check", "grep", "word_count", status=1).stdout
    rows = [line.split() for line in command("list").stdout.splitlines()]
    assert ["grep", "passed"] in rows
    assert ["word_count", "failed"] in rows
    assert ["fix_warmest", "not", "started"] in rows


def test_a_job_that_shares_state_does_not_pass_in_a_notebook_either(tmp_path):
    lay_out(COURSE, tmp_path, notebooks=True)
    shown = run_notebook(tmp_path, "ch3_grouping", {})
    assert "tasks share nothing" in shown["fix_visitors"]["text/plain"]
    assert not any("passed" in output["text/plain"] for output in shown.values())


def test_init_never_overwrites_a_notebook(command, tmp_path):
    command("init", "--notebooks")
    first, second = (tmp_path / "exercises" / notebook_place(c) for c in COURSE.chapter_names[:2])
    first.write_text("my work")
    second.unlink()
    assert "Added 1 file" in command("init").stdout
    assert "is complete" in command("init", "--notebooks").stdout
    assert first.read_text() == "my work"
    assert second.exists()
