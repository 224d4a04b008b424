"""Mistakes that nobody listed: each mutant of a master fails, or is listed as equivalent."""

from functools import wraps

import pytest
from pyspark.sql import DataFrame

from sparkcourse.checking import Conditions, Table, TableExercise
from sparkcourse.course.lessons import answer_cells
from tests.audit.mutation import mutants
from tests.audit.one_table import caught_on_one_table
from tests.content import answers_module, define, each_code_exercise, master_function

pytestmark = pytest.mark.audit


def with_distinct(answer):
    @wraps(answer)
    def mutant(*arguments):
        result = answer(*arguments)
        if isinstance(result, tuple):
            return tuple(p.distinct() if isinstance(p, DataFrame) else p for p in result)
        return result.distinct()

    return mutant


def input_columns(exercise):
    schemas = [kind for kind in getattr(exercise, "inputs", {}).values() if isinstance(kind, str)]
    return sorted({name for schema in schemas for name in Table.of(schema).names})


def mutants_of(lesson, exercise):
    code = answer_cells(lesson.master)[exercise.name]
    made = mutants(code, input_columns(exercise))
    functions = {change: define(lesson, exercise.name, new) for change, new in made.items()}
    if hasattr(exercise, "returns"):
        functions["distinct added"] = with_distinct(master_function(lesson, exercise))
    return functions


@each_code_exercise
def test_every_mutant_is_rejected_or_equivalent(spark, lesson, exercise, record_property):
    conditions = Conditions(spark, shrink=False, diagnose=False)
    made = mutants_of(lesson, exercise)
    assert made, "no rule in mutation.py changes this answer"
    verdicts = {change: exercise.judge(mutant, conditions) for change, mutant in made.items()}
    survivors = {change for change, verdict in verdicts.items() if verdict.passed}
    rejected = [mutant for change, mutant in made.items() if change not in survivors]
    record = {
        "mutants": len(made),
        "rejected": len(rejected),
        "rejected for an error": sum(" raised `" in v.headline for v in verdicts.values()),
    }
    if isinstance(exercise, TableExercise):
        caught = [caught_on_one_table(spark, exercise, mutant) for mutant in rejected]
        record["rejected by one table's row count"] = sum(by_count for by_count, _ in caught)
        record["rejected by one table's rows"] = sum(by_rows for _, by_rows in caught)
    for name, count in record.items():
        record_property(f"{type(exercise).__name__}, {name}", count)
    listed = getattr(answers_module(lesson), "EQUIVALENT_MUTANTS", {}).get(exercise.name, {})
    assert all(listed.values()), "each needs its reason"
    assert sorted(survivors) == sorted(listed)
