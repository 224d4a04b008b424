"""What the report and the feedback pages are made with. Neither needs a network or a script."""

import re
from functools import partial
from typing import Any

import mistune
import nh3
from latex2mathml.converter import convert
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from sparkcourse.display.markup import templates_in

_MATHS_TAGS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder munderover "
    "mtable mtr mtd mstyle mpadded mphantom menclose"
)
_MATHS_ATTRIBUTES = "display alttext mathvariant stretchy fence accent linethickness width"
_LONGEST_FORMULA = 2000


class _WithMaths(mistune.HTMLRenderer):
    def inline_math(self, text: str) -> str:
        return _mathml(text, "inline")

    def block_math(self, text: str) -> str:
        return _mathml(text, "block")


def render(template: str, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def markdown(text: str, html_is_text: bool) -> Markup:
    """A link to a file or a heading loses its address, since the page travels alone."""
    plugins = ["math", "table", "strikethrough", "url"]
    html = mistune.create_markdown(renderer=_WithMaths(escape=html_is_text), plugins=plugins)(text)
    maths = _MATHS_TAGS.split()
    attributes = {tag: set(_MATHS_ATTRIBUTES.split()) for tag in maths}
    cleaned = nh3.clean(
        str(html),
        tags={*nh3.ALLOWED_TAGS, *maths},
        attributes={**nh3.ALLOWED_ATTRIBUTES, **attributes},
        url_schemes={"http", "https", "mailto", "data"},
        attribute_filter=_if_it_leads_somewhere,
    )
    return Markup(cleaned)


def without_dead_links(output: str) -> Markup:
    """For a card or a table, which was cleaned when the notebook ran."""
    return Markup(re.sub(r'<a href="(?!https?://)[^"]*"', "<a", output))


def _if_it_leads_somewhere(_tag: str, attribute: str, value: str) -> str | None:
    starts = {"href": ("http://", "https://", "mailto:"), "src": ("data:image/",)}
    return value if value.startswith(starts.get(attribute, "")) else None


def _mathml(latex: str, display: str) -> str:
    """Browsers draw MathML by themselves. What cannot be converted is shown as it was typed."""
    try:
        if len(latex) <= _LONGEST_FORMULA:
            return convert(latex, display=display).replace(
                "<math ", f'<math alttext="{escape(latex)}" ', 1
            )
    except Exception:  # the converter's errors have no common class
        pass
    return f"<code>${escape(latex)}$</code>"


_templates = templates_in("sparkcourse.classroom.reports")
_templates.filters.update(
    lesson_text=partial(markdown, html_is_text=False),
    comment=partial(markdown, html_is_text=True),
    without_dead_links=without_dead_links,
    python=lambda code: Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))),
    points=lambda number: float(round(number, 2)),
    short=lambda number: f"{round(number, 2):g}",
)
