"""How a table differs from the expected one, as a sentence and marked rows."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sparkcourse.checking.compare import in_reading_order, same_rows, same_value, unmatched
from sparkcourse.checking.contract import as_declared, with_every_digit
from sparkcourse.checking.verdict import Section, TableView
from sparkcourse.observe.tables import Row, Table


@dataclass(frozen=True)
class Difference:
    headline: str
    expected: TableView
    actual: TableView
    in_columns: bool = False

    def section(self, title: str = "What should come out, and what did") -> Section:
        return Section(title, (self.expected, self.actual))


def difference(
    expected: Table,
    actual: Table,
    *,
    subject: str = "Your result",
    ordered_rows: bool = False,
    ordered_columns: bool = False,
) -> Difference | None:
    """None if the tables agree. `subject` begins the sentence."""
    expected = as_declared(expected)
    if problem := _column_problem(expected, actual, ordered_columns):
        views = TableView("expected", _sorted(expected)), TableView("yours", _sorted(actual))
        return Difference(f"{subject} {problem}.", *views, in_columns=True)
    actual = with_every_digit(_aligned(actual, expected), expected)
    if not ordered_rows:
        expected, actual = _sorted(expected), _sorted(actual)
    missing, extra = unmatched(expected.rows, actual.rows)
    if missing or extra:
        return _row_difference(subject, expected, actual, missing, extra)
    if ordered_rows and not same_value(expected.rows, actual.rows):
        pairs = enumerate(zip(expected.rows, actual.rows, strict=True))
        moved = {row: "out of place" for row, pair in pairs if not same_value(*pair)}
        return Difference(
            f"{subject} has the right rows in the wrong order.",
            TableView("expected", expected),
            TableView("yours", actual, moved, "bad"),
        )
    return None


def same_table(left: Table, right: Table) -> bool:
    """Like `difference`, but for two wrong tables, which may both repeat a column name.

    Neither is the contract, so a float on either side brings its tolerance.
    """
    if _lowered(left) == _lowered(right):
        return same_rows(left.rows, right.rows) or same_rows(right.rows, left.rows)
    return difference(left, right) is None or difference(right, left) is None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _column_problem(expected: Table, actual: Table, ordered: bool) -> str | None:
    wanted, given = _lowered(expected), _lowered(actual)
    if doubled := [name for name, count in Counter(given).items() if count > 1]:
        return f"has {_columns(doubled)} more than once: select one of each, or join by name"
    missing = [name for name in expected.names if name.lower() not in given]
    extra = [name for name in actual.names if name.lower() not in wanted]
    if missing and extra:
        return f"has {_columns(extra)} where the task asks for {_listed(missing)}"
    if missing:
        return f"lacks {_columns(missing)}"
    if extra:
        return f"has {_columns(extra)}, which the task does not ask for"
    if ordered and wanted != given:
        return f"must have its columns in the order {_listed(expected.names)}"
    for want, have in zip(expected.columns, _aligned(actual, expected).columns, strict=True):
        if have.family not in (want.family, "void"):
            return f"has `{have.name}` as {have.type}, where the task asks for {want.type}"
    return None


def _row_difference(
    subject: str, expected: Table, actual: Table, missing: list[int], extra: list[int]
) -> Difference:
    column = _only_wrong_column(
        [expected.rows[r] for r in missing], [actual.rows[r] for r in extra]
    )
    if column is not None:
        return Difference(
            f"{subject} has the wrong `{expected.names[column]}` in {counted(len(extra), 'row')}.",
            TableView(
                "expected",
                expected,
                dict.fromkeys(missing, "wanted"),
                "good",
                frozenset((r, column) for r in missing),
            ),
            TableView(
                "yours",
                actual,
                dict.fromkeys(extra, "wrong"),
                "bad",
                frozenset((r, column) for r in extra),
            ),
        )
    repeats = [r for r in extra if any(same_value(row, actual.rows[r]) for row in expected.rows)]
    faults = [f"lacks {counted(len(missing), 'row')}"] if missing else []
    if extra and repeats == extra:
        faults.append(f"repeats rows, {len(extra):,} too many")
    elif extra:
        faults.append(f"has {counted(len(extra), 'row')} that should not be there")
    notes = {**dict.fromkeys(extra, "extra"), **dict.fromkeys(repeats, "repeated")}
    return Difference(
        f"{subject} {' and '.join(faults)}.",
        TableView("expected", expected, dict.fromkeys(missing, "missing"), "good"),
        TableView("yours", actual, notes, "bad"),
    )


def _only_wrong_column(missing: list[Row], extra: list[Row]) -> int | None:
    if len(missing) != len(extra):
        return None
    for column in reversed(range(len(missing[0]))):
        others = ([row[:column] + row[column + 1 :] for row in rows] for rows in (missing, extra))
        if same_rows(*others):
            return column
    return None


def _aligned(table: Table, model: Table) -> Table:
    order = [_lowered(table).index(name) for name in _lowered(model)]
    return Table(
        tuple(table.columns[position] for position in order),
        tuple(tuple(row[position] for position in order) for row in table.rows),
    )


def _sorted(table: Table) -> Table:
    return table.with_rows(in_reading_order(table.rows))


def _lowered(table: Table) -> list[str]:
    return [name.lower() for name in table.names]


def _columns(names: list[str]) -> str:
    return f"the column{'s' if len(names) > 1 else ''} {_listed(names)}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)
