"""The specifications of the shipped exercises, in the order they are taught."""

from mapreduce_fp.course.specs import counting, efficiency, graphs, grouping, lesson, tables

EXERCISES = [
    *lesson.EXERCISES,
    *counting.EXERCISES,
    *grouping.EXERCISES,
    *efficiency.EXERCISES,
    *tables.EXERCISES,
    *graphs.EXERCISES,
]
