"""An instructor's own course, and the autograder for Gradescope."""

import doctest
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
from answers import COURSE, HOSTILE, RIGHT
from classes import notebook, rows_of, saved, zipped

from mapreduce_fp.course.classroom import autograder
from mapreduce_fp.course.classroom.gradescope import REQUIRED

DOCS = Path(__file__).parents[2] / "docs"
EXAMPLE = DOCS / "example_course"
SOLUTION = (EXAMPLE / "solutions/week1/warmest.py").read_text()


def test_the_manual_shows_the_example_course_as_it_is():
    page = (DOCS / "teaching.md").read_text("utf-8")
    assert (EXAMPLE / "specs.py").read_text() in page and SOLUTION in page


def test_verify_accepts_the_example_and_finds_what_is_amiss(command, tmp_path):
    assert "3 wrong answers rejected" in command("verify", "--course", EXAMPLE).stdout
    course = shutil.copytree(EXAMPLE, tmp_path / "course")
    (course / "exercises/week1/warmest.py").write_text(SOLUTION)
    specs = (course / "specs.py").read_text()
    specs = specs.replace('", combiner=warmer", ""', '"absent", ""').replace("(0, 0)", "(0, 0")
    (course / "specs.py").write_text(specs)
    shown = command("verify", "--course", course, status=1).stdout
    for words in ["the stub is passed", "not in the solution", "combiner passes", "never ran"]:
        assert words in shown


def test_a_handout_holds_no_solution_and_can_be_graded(command, tmp_path):
    command("init", "class/ann", "--course", EXAMPLE)
    files = [path for path in (tmp_path / "class").rglob("*") if path.is_file()]
    assert sorted(path.name for path in files) == ["handout.json", "originals.json", "warmest.py"]
    answer = tmp_path / "class/ann/exercises/week1/warmest.py"
    assert "warmer" not in answer.read_text()
    answer.write_text(SOLUTION)
    assert "passed" in command("check", answer, "--course", EXAMPLE).stdout
    thief = tmp_path / "class/bo/warmest.py"
    thief.parent.mkdir()
    thief.write_text(f"exec(open({str(EXAMPLE / 'solutions/week1/warmest.py')!r}).read())")
    rows = json.loads(command("grade", "class", "--json", "--course", EXAMPLE).stdout)
    assert [(row["student"], row["score"]) for row in rows] == [("ann", 10), ("bo", 0)]


def test_the_walk_through_one_homework(command, tmp_path, monkeypatch):
    """Run the manual's own commands, and compare what they print with what it shows."""
    page = (DOCS / "teaching.md").read_text("utf-8")
    walk = page[: page.index("## Or let Gradescope")]
    lines = re.findall(r"(?m)^mapreduce-fp (.*)", walk)
    verify, hand_out, *students, grade, regrade = map(shlex.split, lines)
    shutil.copytree(EXAMPLE, tmp_path / "course")
    assert "1 exercise verified" in command(*verify).stdout
    command(*hand_out)

    # The student's computer has the handout, and nothing of the course.
    laptop = shutil.move(tmp_path / "handout", tmp_path / "laptop")
    course = zipped(
        {str(p.relative_to(tmp_path)): p.read_bytes() for p in tmp_path.glob("course/**/*.py")}
    )
    shutil.rmtree(tmp_path / "course")
    for path in filter(Path.is_file, laptop.rglob("*")):
        assert not re.search(r"def has_tie|def warmer|sampled_from", path.read_text("utf-8"))

    def student(*args):
        python = [sys.executable, "-m", "mapreduce_fp", *args]
        return subprocess.run(python, cwd=laptop, capture_output=True, encoding="utf-8").stdout

    assert students == [["list"], ["hint"], ["check"]]
    assert "warmest" in student("list")
    assert "already have the right key" in student("hint")
    answer, late_ties = (
        laptop / "exercises/week1/warmest.py",
        SOLUTION.replace("], r[0]", "], -r[0]"),
    )
    answer.write_text(late_ties)
    assert "A tie goes to the earliest hour" in student("check")
    answer.write_text(SOLUTION)
    assert "warmest: passed" in student("check")

    shutil.unpack_archive(saved(tmp_path, {"course.zip": course}) / "course.zip", tmp_path)
    download = {
        "doejane_3143_207797_warmest.py": answer.read_text(),
        "roerick_LATE_3144_207801_hw1.ipynb": notebook("!ls", late_ties, "check(warmest)"),
        "wumei_3145_207803_hw1.zip": "cut short",
    }
    export = re.search(r"(?ms)^```csv\n(.*?)^```", walk)[1]
    saved(tmp_path, {"submissions.zip": zipped(download), "canvas.csv": export})
    shown = command(*grade).stdout.replace(f"{tmp_path.resolve()}{os.sep}", "")
    [promised] = re.findall(r"(?ms)^```text\n(3 students.*?)^```", walk)
    assert doctest.OutputChecker().check_output(promised, shown, doctest.ELLIPSIS), shown
    before = [row[4] for row in rows_of(tmp_path / "canvas-graded.csv")[2:]]
    assert before[0] == "10" and 0 < float(before[1]) < 10 and before[2:] == ["", "0"]
    [feedback] = (tmp_path / "submissions-feedback").glob("wumei*")
    assert "?/10" in shown and "[?/10] warmest" in feedback.read_text("utf-8")
    assert "so far" in feedback.read_text("utf-8")

    saved(tmp_path, {"resent/wumei/warmest.py": SOLUTION})
    command(*regrade)
    after = [row[4] for row in rows_of(tmp_path / "canvas-graded.csv")[2:]]
    assert after == [*before[:2], "10", "0"]
    assert feedback.read_text("utf-8").startswith("wumei: 10 of 10 points\n\n[10/10] warmest")
    assert "handout" in command("grade", "resent", "--course", laptop, status=2).stderr


def test_a_workspace_remembers_its_course(command):
    command("init", "--course", EXAMPLE)
    assert "warmest: not started" in command("check", status=1).stdout


def test_the_autograder_installs_every_dependency_but_the_commands():
    project = tomllib.loads((DOCS.parent / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    for_commands = {"markdown-it-py", "prompt-toolkit", "pygments", "pytest", "rich", "typer"}
    assert needed - for_commands == set(REQUIRED)


@pytest.fixture
def autograde(command, tmp_path):
    """Unpack an autograder as Gradescope does, with this Python in place of setup.sh's."""
    if sys.platform == "win32":
        pytest.skip("Gradescope runs Linux.")

    def run(files, *options, python=sys.executable):
        command("gradescope", *options)
        root = tmp_path / "autograder"
        with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
            assert not any("solutions" in name for name in archive.namelist())
            for script in ("setup.sh", "run_autograder"):
                assert archive.getinfo(script).external_attr >> 16 & 0o111
            archive.extractall(root / "source")
        launcher = root / "source/venv/bin/python"
        launcher.parent.mkdir(parents=True)
        launcher.write_text(f'#!/bin/sh\nexec "{python}" "$@"\n')
        launcher.chmod(0o755)
        shutil.copy(root / "source/run_autograder", root)
        (root / "submission").mkdir()
        for name, source in files.items():
            (root / "submission" / name).write_text(source)
        subprocess.run(["bash", "run_autograder"], cwd=root, check=True, timeout=120)
        return json.loads((root / "results/results.json").read_text())

    return run


def test_the_autograder_reports_each_exercise(autograde):
    files = {"word_count.py": RIGHT, "grep.py": HOSTILE["syntax error"][0], "<b>.txt": ""}
    results = autograde(files, "--only", "ch2_counting")
    assert (results["score"], results["output_format"]) == (10, "text")
    assert "<b>.txt" in results["output"]
    assert [(test["name"], test["status"]) for test in results["tests"]] == [
        (name, "passed" if name == "word_count" else "failed")
        for name in COURSE.exercises_in("ch2_counting")
    ]
    assert {(test["max_score"], test["output_format"]) for test in results["tests"]} == {
        (10, "text")
    }
    assert [test["name"] for test in results["tests"] if "SyntaxError" in test["output"]] == [
        "grep"
    ]


def test_the_autograder_carries_an_own_course(autograde):
    assert autograde({"warmest.py": SOLUTION}, "--course", EXAMPLE)["score"] == 10


def test_the_autograder_writes_results_even_if_it_cannot_run(autograde):
    results = autograde({}, python="false")
    assert (results["score"], results["output_format"]) == (0, "text")
    assert "did not finish" in results["output"]


def test_the_autograder_hides_its_seed_and_its_tests(autograde, tmp_path):
    settings = tmp_path / "autograder/source/settings.json"
    results = autograde(
        {"word_count.py": f"raise Exception(open({str(settings)!r}).read())"},
        "--only",
        "word_count",
    )
    seed = json.loads((tmp_path / "grading-seed.json").read_text())["seed"]
    assert json.loads(settings.read_text())["seed"] == seed != 0
    assert str(seed) not in json.dumps(results)
    assert [test["visibility"] for test in results["tests"]] == ["after_published"]
    assert results["output"] == "word_count: found in word_count.py"


def test_slow_answers_cannot_erase_the_marks_of_right_ones(autograde):
    """The sleepers come first, and together they would be allowed longer than the time limit."""
    *sleepers, last = list(COURSE.exercises)[:3]
    files = {f"{name}.py": "import time\ntime.sleep(1000)" for name in sleepers}
    files[f"{last}.py"] = COURSE.solution(last)
    results = autograde(files, "--only", *sleepers, last, "--minutes", 0.35)
    assert [test["score"] for test in results["tests"]] == [0, 0, 10]
    assert "share of the autograder's time" in results["tests"][0]["output"]


def test_results_are_saved_as_they_come(tmp_path, monkeypatch):
    settings = {"exercises": ["word_count", "grep"], "seed": 1, "own_course": False}
    settings |= {"minutes": 10, "visibility": "visible"}
    saved(tmp_path, {"source/settings.json": json.dumps(settings), "submission/hw.py": RIGHT})
    (tmp_path / "results").mkdir()
    outcomes = iter([lambda job: job(), lambda job: sys.exit("Gradescope stopped it.")])
    monkeypatch.setattr(autograder, "_within", lambda _seconds, job: next(outcomes)(job))
    with pytest.raises(SystemExit):
        autograder.main(tmp_path)
    assert json.loads((tmp_path / "results/results.json").read_text())["score"] == 10
