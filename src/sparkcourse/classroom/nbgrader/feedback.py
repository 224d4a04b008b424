"""Makes `nbgrader generate_feedback` write the same page as `sparkcourse grade` does."""

from functools import cached_property
from typing import Any

from nbconvert.exporters import HTMLExporter

from sparkcourse.classroom.errors import NoScore
from sparkcourse.classroom.folder import ClassFolder
from sparkcourse.classroom.ledger.opening import open_ledger
from sparkcourse.classroom.reports.feedback import feedback_page
from sparkcourse.classroom.reports.scores import Scores, scores_of


class FeedbackPage(HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        student, lesson = resources["nbgrader"]["student"], resources["nbgrader"]["assignment"]
        standing = self._scores.standings[student, lesson]
        if standing.latest is None:
            raise NoScore(standing.status)
        page = feedback_page(self._folder, standing, self._scores.name_of(student, lesson))
        return page, {**resources, "output_extension": ".html"}

    @cached_property
    def _folder(self) -> ClassFolder:
        return ClassFolder.configured_by(self.config)

    @cached_property
    def _scores(self) -> Scores:
        with open_ledger(self._folder) as ledger:
            return scores_of(ledger)
