import re

import nbformat
from nbconvert.filters import markdown2html
from nbformat import v4

from sparkcourse.classroom.run.sanitize import as_outputs, disarm_prose
from tests.content import each_lesson


def test_html_in_prose_stays_text_and_pictures_still_show():
    cell = v4.new_markdown_cell(
        "**Yes**, `a<b`. <img src=x onerror=f()> ![p](attachment:p.png) ![q](attachment:q.png)",
        attachments={"p.png": {"image/png": "AAAA"}, "q.png": {"image/png": '" onload="f()'}},
    )
    disarm_prose(cell)
    html = markdown2html(cell.source)
    assert re.findall(r"<(\w+)", html) == ["p", "strong", "code", "img", "img"]
    assert re.findall(r'src="(.*?)"', html) == ["data:image/png;base64,AAAA", "missing-picture"]


def test_a_forged_card_runs_no_script():
    forged = '<p onclick="f()">a</p><script>f()</script><a href="javascript:f()">b</a>'
    [output] = as_outputs([("display", "", forged)], keep_cards=True)
    assert "f()" not in output.data["text/html"]


@each_lesson
def test_a_lessons_cards_and_pictures_lose_nothing_by_cleaning(lesson):
    def markup(html):
        tags = re.findall(r"<(\w+)([^>]*)>", html)
        return {
            f"{tag} {name}" for tag, rest in tags for name in ["", *re.findall(r'([\w-]+)="', rest)]
        }

    for cell in nbformat.read(lesson.master, 4).cells:
        for html in filter(
            None, (o.get("data", {}).get("text/html") for o in cell.get("outputs", []))
        ):
            [output] = as_outputs([("display", "", html)], keep_cards=True)
            lost = markup(html) - markup(output.data["text/html"])
            assert not {each for each in lost if "xmlns" not in each}, cell.id
