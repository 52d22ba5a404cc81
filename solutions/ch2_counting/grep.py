"""Find the lines that hold a word, title by title.

`lines` is a list of (title, text), and titles repeat. A text has the word if it
is one of `text.split()`: whole words only, and case matters. Return a list of
(title, texts), in any order, for each title with a match. `texts` lists that
title's matching texts in input order, one entry per matching line.

>>> lines = [("a", "my love"), ("b", "glove"), ("a", "love me do"), ("a", "help")]
>>> grep("love", lines)
[('a', ['my love', 'love me do'])]
"""

from mapreduce_fp import group_step, map_step, pipeline


def collect(title, texts):
    return [(title, texts)]


def grep(word: str, lines: list[tuple[str, str]]) -> list[tuple[str, list[str]]]:
    def matching(line):
        _title, text = line
        return [line] if word in text.split() else []

    return pipeline(map_step(matching), group_step(collect))(lines)
