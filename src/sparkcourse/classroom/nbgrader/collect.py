"""Makes `nbgrader collect` take every submission in the exchange, and delete none."""

import glob
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.exchange.default import ExchangeCollect

from sparkcourse.classroom.errors import Unreadable
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.intake.choice import NBGRADERS_FILES, REFUSAL_FILE
from sparkcourse.classroom.intake.filing import Intake
from sparkcourse.classroom.intake.storing import Submission, finish_storing, set_aside, store
from sparkcourse.classroom.intake.uploads import contents_of, files_in_folder
from sparkcourse.classroom.ledger.opening import open_ledger


class CollectEverything(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's own skips a resubmission or, with `--update`, deletes the work before it."""

    def copy_files(self) -> None:
        folder, intake = ClassFolder.configured_by(self.config), Intake()
        with open_ledger(folder):  # older records must be tied to their work before it moves
            finish_storing(folder)
        for chosen in self.src_records:
            student = chosen["username"]
            self.log.info("Collecting submission: %s %s", student, self.coursedir.assignment_id)
            pattern = glob.escape(f"{student}+{self.coursedir.assignment_id}+") + "*"
            places = [
                place for place in Path(self.inbound_path).glob(pattern) if self._is_safe(place)
            ]
            records = [self._path_to_record(str(place)) for place in places]
            self._file(self._sort_by_timestamp(records)[::-1], chosen, folder, intake)
        if not self.src_records:
            self.log.warning("No submissions of '%s' to collect", self.coursedir.assignment_id)
        for sentence in (*intake.replaced, *intake.strays):
            self.log.warning("%s", sentence)

    def _file(self, records: list[Any], chosen: Any, folder: ClassFolder, intake: Intake) -> None:
        """Oldest first, as if each had been collected when it came."""
        target = folder.path("submitted", chosen["username"], self.coursedir.assignment_id)
        for record in records:
            work = self._submission(record)
            there = self.coursedir.get_existing_timestamp(str(target))
            if self.before_duedate and record == chosen:
                if earlier := store(work, folder):
                    intake.replaced.append(f"{work.student} {work.lesson}: this replaces {earlier}")
            elif not (self.before_duedate or (there and record["timestamp"] < there)):
                intake.hand_in(work, folder)
            elif contents_of(target) != work.contents:
                set_aside(work, folder)

    def _submission(self, record: Any) -> Submission:
        place = Path(self.inbound_path, record["filename"])
        contents = contents_of(place)
        if refusal := _why_no_notebook_was_read(place, contents):
            contents = {name: contents[name] for name in NBGRADERS_FILES if name in contents}
            contents[REFUSAL_FILE] = refusal.encode(errors="replace")
        lesson = self.coursedir.assignment_id
        return Submission(record["username"], lesson, contents, place.stat().st_mtime)

    def _is_safe(self, place: Path) -> bool:
        """Anyone can write to the exchange, under any name. nbgrader too only warns of that."""
        student = self._path_to_record(str(place))["username"]
        with suppress(KeyError):  # an owner who has no name on this machine
            if self.check_owner and place.owner() != student:
                self.log.warning(
                    "%s claims to be from %s, but is owned by %s.", place, student, place.owner()
                )
        return not place.is_symlink() and not student.startswith(".")


def _why_no_notebook_was_read(place: Path, contents: dict[str, bytes]) -> str | None:
    notebooks = [file for file in files_in_folder(place) if file.may_be_notebook]
    if notebooks and not any("/".join(file.parts) in contents for file in notebooks):
        try:
            notebooks[0].read()
        except Unreadable as error:
            return error.reason
    return None
