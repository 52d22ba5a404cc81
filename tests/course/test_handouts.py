"""A handout: what it holds, what it leaves out, and a student who has nothing else."""

import json
import shutil
from pathlib import Path

import pytest
from answers import COURSE

from mapreduce_fp import MapReduceError
from mapreduce_fp.course.catalog import load_course

EXAMPLE = Path(__file__).parents[2] / "docs" / "example_course"
STORED = Path(__file__).parents[1] / "stored" / "handout.zip"
SOLUTION = (EXAMPLE / "solutions/week1/warmest.py").read_text("utf-8")
OWN_BUDGET = """
import dataclasses
from mapreduce_fp.course import budget
ONE_JOB = budget("Budget: a single job.", lambda shuffles: len(shuffles) == 1)
EXERCISES = [dataclasses.replace(EXERCISES[0], rules=[*EXERCISES[0].rules, ONE_JOB])]
"""


@pytest.fixture
def course(tmp_path_factory):
    """The example course, with a rule that is a function of the instructor's."""
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("instructor") / "secret place")
    with open(folder / "specs.py", "a", encoding="utf-8") as specs:
        specs.write(OWN_BUDGET)
    return folder


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(STORED, tmp_path)
    return tmp_path / "handout.json"


def test_a_student_practises_with_the_handout_alone(course, command, tmp_path):
    shown = command("init", "--notebooks", "--course", course).stdout
    assert "only the instructor's grader can judge: Budget: a single job." in shown
    shutil.rmtree(course)
    everything = "".join(
        path.read_text("utf-8") for path in tmp_path.rglob("*.*") if path.is_file()
    )
    for secret in ["secret place", "has_tie", "best_so_far", "sampled_from", "warmer", "lambda"]:
        assert secret not in everything

    answer = tmp_path / "exercises/week1/warmest.py"
    assert "> warmest" in command("list").stdout
    assert "hint 1 of 2" in command("hint").stdout
    answer.write_text(SOLUTION.replace("(-r[1], r[0])", "(-r[1], -r[0])"), "utf-8")
    assert "A tie goes to the earliest hour." in command("check", status=1).stdout
    typed = "print('differs', warmest(readings) != expected)\n"
    assert "differs True" in command("repl", stdin=typed, IPYTHONDIR=str(tmp_path)).stdout
    answer.write_text(SOLUTION, "utf-8")
    shown = command("check").stdout
    assert "warmest: passed" in shown
    assert "Budget: a single job." in shown
    assert "model answer" in shown
    assert "no model answers" in command("solution", "warmest", status=2).stderr
    assert "only one set" in command("check", "warmest", "--seed", 1, status=2).stderr
    command("reset", "warmest")
    assert "NotImplementedError" in answer.read_text("utf-8")
    (tmp_path / "handout.json").unlink()
    assert "put the handout.json" in command("check", status=2).stderr


def test_a_handout_is_never_made_with_an_answer_in_it(course, command, tmp_path):
    assert "folder of its own" in command("init", course, "--course", course, status=2).stderr
    (course / "exercises/week1/warmest.py").write_text(SOLUTION, "utf-8")
    assert "holds a right answer" in command("init", "--course", course, status=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_making_it_again_renews_it_and_drops_the_instructors_path(course, command, tmp_path):
    command("init", "--course", course)
    (tmp_path / ".mapreduce_fp/course.txt").write_text(str(course), "utf-8")
    stub = course / "exercises/week1/warmest.py"
    stub.write_text(stub.read_text("utf-8").replace("Find", "Work out"), "utf-8")
    command("init", "--course", course)
    assert "Work out" in (tmp_path / "exercises/week1/warmest.py").read_text("utf-8")
    assert "Work out" in load_course(tmp_path).statement("warmest")
    assert not (tmp_path / ".mapreduce_fp/course.txt").exists()


def test_a_stored_handout_of_version_1_still_grades(stored, command, tmp_path):
    handout = load_course(tmp_path)
    assert list(handout.exercises) == ["mean_by_key", "fuse_mappers", "warmest"]
    assert "0 of 3 passed" in command("list").stdout
    assert "is complete" in command("init").stdout
    for name in handout.exercises:
        source = SOLUTION if name == "warmest" else COURSE.solution(name)
        (tmp_path / "exercises" / handout.place(name)).write_text(source, "utf-8")
    assert "3 of 3 passed" in command("check", "--all").stdout


def test_stored_originals_and_notebook_progress_of_version_1_are_read(stored, command, tmp_path):
    progress = '{"version": 1, "checked": {}, "hints": {}, "notebooks": {"warmest": "passed"}}'
    (tmp_path / ".mapreduce_fp/progress.json").write_text(progress)
    change(stored, lambda _, entry: entry.update(stub="# Reworded.\n" + entry["stub"]))
    shown = command("list").stdout
    assert "1 of 3 passed" in shown
    assert "unchecked" not in shown
    assert "Brought 1 file" in command("init").stdout


def change(path, edit):
    content = json.loads(path.read_bytes())
    edit(content, content["exercises"][1])
    path.write_text(json.dumps(content))


def test_a_handouts_source_runs_only_where_the_answer_does(stored, command, tmp_path):
    def trap(_content, entry):
        sign = f"open({str(tmp_path / 'ran')!r}, 'w')"
        entry["practice"] = json.loads(
            json.dumps(entry["practice"]).replace("lambda pair: [pair]", json.dumps(sign)[1:-1])
        )

    change(stored, trap)
    (tmp_path / "exercises/ch4_efficiency/fuse_mappers.py").write_text(
        COURSE.solution("fuse_mappers")
    )
    command("list")
    assert "PermissionError" in command("check", "fuse_mappers", status=1).stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (lambda content, _: content.update(version=2), "newer"),
        (lambda content, _: content.update(exercises=[]), "damaged"),
        (lambda _, entry: entry.pop("stub"), "damaged"),
        (lambda _, entry: entry.update(chapter=".."), "damaged"),
        (lambda _, entry: entry.update(chapter="..\\up"), "damaged"),
        (lambda _, entry: entry.update(chapter="/up"), "damaged"),
        (lambda _, entry: entry.update(model_cost={"shuffles": 1}), "damaged"),
        (lambda _, entry: entry["practice"].update(name="../up"), "damaged"),
        (lambda _, entry: entry["practice"].update(example={"eval": "1"}), "damaged"),
    ],
)
def test_a_damaged_or_newer_handout_is_refused(edit, words, stored):
    change(stored, edit)
    with pytest.raises(MapReduceError, match=words):
        load_course(stored.parent)
