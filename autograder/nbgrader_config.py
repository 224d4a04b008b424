"""nbgrader's settings. Point JUPYTER_CONFIG_PATH at this folder; `--config` does not apply it."""

import os
import sysconfig
from pathlib import Path

from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import SaveCells

c = get_config()  # noqa: F821

# nbgrader runs `alembic` to make a gradebook, and the environment may not be activated.
os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])

root = Path(__file__).resolve().parents[1]
c.CourseDirectory.root = str(root)
c.CourseDirectory.course_id = "sparkcourse"
c.CourseDirectory.source_directory = "solutions"
# Not `notebooks`: nbgrader empties this folder, and the committed editions are there.
c.CourseDirectory.release_directory = "grading/release"
c.CourseDirectory.submitted_directory = "grading/submitted"
c.CourseDirectory.autograded_directory = "grading/autograded"
c.CourseDirectory.feedback_directory = "grading/feedback"
c.CourseDirectory.db_url = f"sqlite:///{root / 'gradebook.db'}"

c.ClearSolutions.code_stub = {"python": "raise NotImplementedError()  # replace this line"}
c.GenerateAssignment.preprocessors = [
    *(
        "sparkcourse.classroom.nbgrader.editions.SaveChangedCells" if step is SaveCells else step
        for step in GenerateAssignment.preprocessors.default()
    ),
    "sparkcourse.course.editions.LetChecksFail",
]
c.ExchangeFactory.collect = "sparkcourse.classroom.nbgrader.collect.CollectEverything"

# Each submission is rebuilt from the edition, then run in a sandbox. See docs/instructor.md.
c.Autograde.pre_convert_hook = "sparkcourse.classroom.nbgrader.autograde.one_notebook_a_lesson"
c.Autograde.exporter_class = "sparkcourse.classroom.nbgrader.autograde.SubmissionGrader"
c.Autograde.sanitize_preprocessors = c.Autograde.autograde_preprocessors = []
# Read-only, a student's own LESSON.html would be in the way of their feedback page.
c.Autograde.permissions = 644
c.GenerateFeedback.exporter_class = "sparkcourse.classroom.nbgrader.feedback.FeedbackPage"
c.ExportApp.plugin_class = "sparkcourse.classroom.nbgrader.export.ExportWithStatus"

# For Validate. The default of 30 seconds is less than Spark may need on a busy machine.
c.Execute.timeout = 300
# nbgrader fails a check if anything at all reaches stderr, such as a line of the JVM's log.
c.Execute.extra_arguments = ["--IPKernelApp.capture_fd_output=False"]
