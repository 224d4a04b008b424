"""The templates, which escape everything that they are given."""

import re
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape


def prose(text: str) -> Markup:
    """Escaped text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def templates_in(package: str) -> Environment:
    """Those in the package's `templates` folder."""
    templates = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["prose"] = prose
    return templates


_templates = templates_in("sparkcourse.display")


def render(template: str, **values: Any) -> Markup:
    return Markup(_templates.get_template(template).render(values))


@dataclass(frozen=True, repr=False)
class Output:
    """One thing to show: as HTML in a notebook, and as text anywhere else."""

    body: Markup
    text: str

    def _repr_html_(self) -> str:
        """Each output carries its own styles, since any other cell's may be cleared."""
        return str(render("output.html", body=self.body, is_card="sc-card" in self.body))

    def __repr__(self) -> str:
        return self.text
