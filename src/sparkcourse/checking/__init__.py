"""Exercises and how they are judged. The names here are the ones that lesson authors use."""

from sparkcourse.checking.accuracy import Accuracy
from sparkcourse.checking.cases import Case, Inputs, make, sql, with_twins
from sparkcourse.checking.cost_demands import (
    aggregates_a_sample,
    in_parallel,
    keeps_no_values,
    no_full_sort,
    no_limit_as_sample,
    no_row_per_value,
    reads_its_input,
    shuffles_little,
)
from sparkcourse.checking.estimate_exercise import EstimateExercise
from sparkcourse.checking.exercise import Conditions, Exercise
from sparkcourse.checking.join_demands import (
    broadcasts,
    ends_in_tasks,
    halves_largest_task,
    shuffles_both_sides,
    splits_skew,
    spreads_over,
)
from sparkcourse.checking.load_exercise import LoadExercise
from sparkcourse.checking.load_script import Batch, Checkpoint, Event, Landing, Target
from sparkcourse.checking.pipeline_exercise import PipelineExercise
from sparkcourse.checking.plan_exercise import PlanExercise
from sparkcourse.checking.question import Question
from sparkcourse.checking.settings_exercise import SettingsExercise
from sparkcourse.checking.stream_exercise import StreamExercise
from sparkcourse.checking.table_exercise import TableExercise
from sparkcourse.checking.workload import Evidence, Finding, Workload
from sparkcourse.observe.tables import Row, Table

__all__ = [
    "Accuracy",
    "Batch",
    "Case",
    "Checkpoint",
    "Conditions",
    "EstimateExercise",
    "Event",
    "Evidence",
    "Exercise",
    "Finding",
    "Inputs",
    "Landing",
    "LoadExercise",
    "PipelineExercise",
    "PlanExercise",
    "Question",
    "Row",
    "SettingsExercise",
    "StreamExercise",
    "Table",
    "TableExercise",
    "Target",
    "Workload",
    "aggregates_a_sample",
    "broadcasts",
    "ends_in_tasks",
    "halves_largest_task",
    "in_parallel",
    "keeps_no_values",
    "make",
    "no_full_sort",
    "no_limit_as_sample",
    "no_row_per_value",
    "reads_its_input",
    "shuffles_both_sides",
    "shuffles_little",
    "splits_skew",
    "spreads_over",
    "sql",
    "with_twins",
]
