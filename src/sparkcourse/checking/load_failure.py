"""The first event that a loader got wrong, and how to tell of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sparkcourse.checking.attempt import Slip
from sparkcourse.checking.compare import in_reading_order, unmatched
from sparkcourse.checking.contract import as_declared
from sparkcourse.checking.difference import Difference, counted, difference, same_table
from sparkcourse.checking.load_script import Batch, Event, Role, as_text
from sparkcourse.checking.verdict import Code, Section, TableView
from sparkcourse.observe.tables import Table

Tables = Mapping[str, Table]


@dataclass(frozen=True)
class Failure:
    events: Sequence[Event]
    """Up to the one that went wrong."""
    before: Tables
    expected: Tables
    outcome: Tables | Slip

    @property
    def event(self) -> Event:
        return self.events[-1]

    def agrees_with(self, other: "Failure") -> bool:
        mine, theirs = self.outcome, other.outcome
        if len(self.events) != len(other.events):
            return False
        if isinstance(mine, Slip) or isinstance(theirs, Slip):
            return isinstance(mine, Slip) and isinstance(theirs, Slip) and mine.kind == theirs.kind
        return all(same_table(mine[name], theirs[name]) for name in mine)

    def told(self, parameters: Mapping[str, Role]) -> tuple[str, list[Section]]:
        """A headline, and the sections of a card."""
        event = self.event.name
        story = [
            Section("Your function runs once after each event", (self._runs(),)),
            Section(_capitalised(event), tuple(self._arrivals(parameters))),
        ]
        if isinstance(self.outcome, Slip):
            headline = self.outcome.headline
            return f"After {event}, {headline[0].lower()}{headline[1:]}", [
                *story,
                *self.outcome.sections,
            ]
        name, found = next(iter(differences(self.expected, self.outcome, event).items()))
        before = self.before[name]
        if not found.in_columns and same_table(before, self.expected[name]):
            headline = _needless_change(event, name, before, found.actual.table)
        else:
            headline = found.headline
            if before.rows:
                view = TableView(name, before.with_rows(in_reading_order(before.rows)))
                story.append(Section("The table before that run", (view,)))
        return headline, [*story, found.section(f"What `{name}` should hold, and what it does")]

    def _runs(self) -> TableView:
        rows = [(number, event.name) for number, event in enumerate(self.events, start=1)]
        notes = {len(rows) - 1: "went wrong"}
        return TableView("runs", Table.of("run int, after string", rows), notes, "bad")

    def _arrivals(self, parameters: Mapping[str, Role]) -> Iterator[object]:
        event = self.event
        batches = {name: role for name, role in parameters.items() if isinstance(role, Batch)}
        if event.crashed:
            yield (
                "The previous run wrote its last batch, and died before the checkpoint recorded "
                "that. Spark now runs that batch again, with the same batch id."
            )
        for name in event.archived:
            yield f"`{name}` has been moved to an archive."
        for name, lines in event.files.items():
            yield Code("\n".join([f"# {name}", *map(as_text, lines)]))
        for name, batch in batches.items():
            yield TableView(name, as_declared(Table.of(batch.schema, event.rows)))
        if not (batches or event.files or event.crashed):
            yield "No new file has arrived."


def differences(expected: Tables, actual: Tables, event: str) -> dict[str, Difference]:
    found = {
        name: difference(table, actual[name], subject=f"After {event}, `{name}`")
        for name, table in expected.items()
    }
    return {name: each for name, each in found.items() if each}


def _needless_change(event: str, name: str, before: Table, after: Table) -> str:
    lost, gained = map(len, unmatched(before.rows, after.rows))
    if lost == gained:
        change = f"changed {counted(lost, 'row')} of"
    elif lost and gained:
        change = f"replaced {counted(lost, 'row')} with {gained:,} in"
    elif lost:
        change = f"removed {counted(lost, 'row')} from"
    else:
        change = f"added {counted(gained, 'row')} to"
    return f"{_capitalised(event)} {change} `{name}`. It should have changed nothing."


def _capitalised(words: str) -> str:
    return words[0].upper() + words[1:]
