"""Label each fact with the categories of its subject.

`facts` is a list of (subject, fact). `categories` is a list of (category,
entity): note the order. Rows of both may repeat. For each fact, repeats too,
return (subject, (fact, names)), in any order. `names` is the sorted list of the
distinct categories whose entity is that subject, and [] if there are none.

>>> facts = [("owl", "hoots"), ("rock", "sits")]
>>> categories = [("hunter", "owl"), ("bird", "owl"), ("fish", "cod")]
>>> sorted(facts_with_categories(facts, categories))
[('owl', ('hoots', ['bird', 'hunter'])), ('rock', ('sits', []))]
"""

from mapreduce_fp import group_step


def label(subject, tagged):
    names = sorted({value for kind, value in tagged if kind == "category"})
    return [(subject, (value, names)) for kind, value in tagged if kind == "fact"]


def facts_with_categories(
    facts: list[tuple[str, str]], categories: list[tuple[str, str]]
) -> list[tuple[str, tuple[str, list[str]]]]:
    rows = [(subject, ("fact", fact)) for subject, fact in facts]
    rows += [(entity, ("category", category)) for category, entity in categories]
    return group_step(label)(rows)
