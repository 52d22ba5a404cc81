"""Lets pytest, and so your editor, run the grader: try `pytest exercises/ch1_lesson`."""

from mapreduce_fp.course.pytest_plugin import pytest_collect_file

__all__ = ["pytest_collect_file"]
