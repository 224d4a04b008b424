"""Turns the JVM's plan into Operators, leaving out the nodes that only wrap another."""

import re
from dataclasses import replace
from typing import Any

from sparkcourse.observe.operators import Operator, Role
from sparkcourse.observe.tasks import Jobs

_WRAPPERS = {
    "AdaptiveSparkPlanExec": "executedPlan",
    "BroadcastQueryStageExec": "plan",
    "ColumnarToRowExec": "child",
    "InputAdapter": "child",
    "ProjectExec": "child",
    "ResultQueryStageExec": "plan",
    "ReusedExchangeExec": "child",
    "ReusedSubqueryExec": "child",
    "ShuffleQueryStageExec": "plan",
    "TableCacheQueryStageExec": "plan",
    "WholeStageCodegenExec": "child",
}

_ROLES = {
    r"ShuffleExchangeExec": Role.SHUFFLE,
    r"BroadcastExchangeExec": Role.BROADCAST,
    r"AQEShuffleReadExec": Role.ADAPTIVE_READ,
    r".*JoinExec|CartesianProductExec": Role.JOIN,
    r"(Hash|ObjectHash|Sort)AggregateExec": Role.AGGREGATE,
    r"SortExec": Role.SORT,
    r"(Local|Global|Collect)LimitExec|TakeOrderedAndProjectExec": Role.LIMIT,
    r".*ScanExec|RangeExec": Role.SCAN,
}


def read_initial_plan(node: Any) -> Operator:
    """The plan that Spark started with."""
    return _read(node.initialPlan() if class_of(node) == "AdaptiveSparkPlanExec" else node)


def read_final_plan(node: Any, jobs: Jobs) -> Operator:
    """The plan that ran as `jobs`, with its metrics."""
    return _read(node, jobs, jobs.last_stage())


def _read(node: Any, jobs: Jobs | None = None, stage: int | None = None) -> Operator:
    kind = class_of(node)
    if kind in _WRAPPERS:
        inner = _read(getattr(node, _WRAPPERS[kind])(), jobs, stage)
        if kind == "ShuffleQueryStageExec" and node.mapStats().isDefined():
            return replace(inner, partition_bytes=tuple(node.mapStats().get().bytesByPartitionId()))
        if kind == "ProjectExec" and (subqueries := _subqueries(node, jobs)):
            return Operator("Project", Role.OTHER, (inner, *subqueries), stage=stage)
        return inner

    role = next((role for name, role in _ROLES.items() if re.fullmatch(name, kind)), Role.OTHER)
    if jobs and role is Role.SHUFFLE:
        stage = jobs.stage_ending_in(node.shuffleDependency().rdd().id())
    elif jobs and role is Role.BROADCAST:
        stage = jobs.last_stage(node.jobTag())
    metrics = _metrics(node) if jobs else {}
    inputs = items_of(node.children())
    if kind == "InMemoryTableScanExec":
        inputs = [node.relation().cachedPlan()]
    elif jobs and _reads_its_input_again(node, kind):
        for child in inputs:
            _count_rows_afresh(child)
    children = [_read(child, jobs, stage) for child in inputs]
    return Operator(
        node.nodeName().strip(),
        role,
        (*children, *_subqueries(node, jobs)),
        metrics=metrics,
        stage=stage,
        **_particulars(node, kind, role),
    )


def _reads_its_input_again(node: Any, kind: str) -> bool:
    """A sort samples its input before it shuffles it, and a product reads each side many times."""
    if kind == "ShuffleExchangeExec":
        scheme = node.outputPartitioning()
        return class_of(scheme) == "RangePartitioning" and scheme.numPartitions() > 1
    return kind == "CartesianProductExec"


def _count_rows_afresh(node: Any) -> None:
    """Spark adds up the rows of every pass, and a sample takes skewed partitions a third time.

    So no division gives the true count, and we run this one stage once more.
    """
    _forget_rows(node)
    node.execute().count()


def _forget_rows(node: Any) -> None:
    kind = class_of(node)
    if re.search("Exchange|(Shuffle|Broadcast)QueryStage", kind):  # an earlier stage ends here
        return
    if (rows := node.metrics().get("numOutputRows")).isDefined():
        rows.get().reset()
    for child in [node.plan()] if kind == "TableCacheQueryStageExec" else items_of(node.children()):
        _forget_rows(child)


def _particulars(node: Any, kind: str, role: Role) -> dict[str, Any]:
    if role is Role.JOIN:
        return {"variant": node.joinType().sql().lower(), "keys": _texts(node.leftKeys())}
    if role is Role.AGGREGATE:
        keys, functions = node.groupingExpressions(), node.aggregateExpressions()
        return {"keys": _texts(keys), "functions": _texts(functions)}
    if role is Role.SHUFFLE:
        scheme = node.outputPartitioning()
        variant = class_of(scheme).removesuffix("$")
        keys = _texts(scheme.expressions()) if variant == "HashPartitioning" else ()
        return {"variant": variant, "keys": keys, "partitions": scheme.numPartitions()}
    if role is Role.ADAPTIVE_READ:
        return {"variant": node.stringArgs().mkString()}
    if kind == "WindowExec":
        functions = _texts(node.windowExpression())
        return {"keys": _texts(node.partitionSpec()), "functions": functions}
    return {}


def _subqueries(node: Any, jobs: Jobs | None) -> list[Operator]:
    return [_read(subquery, jobs) for subquery in items_of(node.subqueries())]


def _metrics(node: Any) -> dict[str, int]:
    pairs = re.findall(r"(\w+) -> \w+\(.*value: (-?\d+)\)", node.metrics().mkString("\n"))
    return {name: max(int(value), 0) for name, value in pairs}


def _texts(expressions: Any) -> tuple[str, ...]:
    """Without the ids that Spark gives to columns, which differ from run to run."""
    return tuple(filter(None, re.sub(r"#\d+L?", "", expressions.mkString("\0")).split("\0")))


def items_of(sequence: Any) -> list[Any]:
    return [sequence.apply(index) for index in range(sequence.size())]


def class_of(java_object: Any) -> str:
    return str(java_object.getClass().getSimpleName())
