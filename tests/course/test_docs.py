"""Links in the manual and the lessons lead somewhere, and the cheat sheet quotes the lessons."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from sparkcourse import checking
from sparkcourse.course.lessons import lessons
from tests.content import cells, each_lesson

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted([*ROOT.glob("docs/**/*.md"), *ROOT.glob("data/**/*.md")])]


def parse(markdown: str) -> list[Token]:
    return MarkdownIt("commonmark").enable("table").parse(markdown)


def sources(notebook: Path, cell_type: str) -> list[str]:
    return [c.source for c in cells(notebook) if c.cell_type == cell_type]


def prose(file: Path) -> str:
    if file.suffix == ".ipynb":
        return "\n\n".join(sources(file, "markdown"))
    return file.read_text(encoding="utf-8")


def headings(markdown: str) -> list[str]:
    tokens = parse(markdown)
    return [
        "".join(part.content for part in tokens[position + 1].children or [])
        for position, token in enumerate(tokens)
        if token.type == "heading_open"
    ]


def anchors(file: Path) -> set[str]:
    """As JupyterLab names a notebook's headings, and as GitHub names a page's."""
    if file.suffix == ".ipynb":
        return {h.replace(" ", "-") for h in headings(prose(file))}
    if file.suffix != ".md":
        return set()
    titles = headings(prose(file))
    slugs = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def broken_links(page: Path) -> list[str]:
    def resolves(link: str) -> bool:
        url = urlsplit(link)
        if url.scheme:
            return True
        file = page.parent / unquote(url.path) if url.path else page
        return file.exists() and (not url.fragment or unquote(url.fragment) in anchors(file))

    links = [
        str(part.attrs.get("href", part.attrs.get("src")))
        for token in parse(prose(page))
        for part in token.children or []
        if part.type in ("link_open", "image")
    ]
    return [link for link in links if not resolves(link)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_relative_link_and_anchor_resolves(page: Path) -> None:
    assert broken_links(page) == []


@each_lesson
def test_a_lessons_links_and_anchors_resolve(lesson) -> None:
    assert broken_links(lesson.master) + broken_links(lesson.edition) == []


def test_a_missing_file_or_heading_is_noticed(tmp_path: Path) -> None:
    cell = nbformat.v4.new_markdown_cell("## 1. Two streams\n[j](#1.-Two-streams) [k](#Gone)")
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "a lesson.ipynb")
    page = tmp_path / "page.md"
    page.write_text(
        "# The `show` call, 4.2\n## Again\n## Again\n"
        "[a](#the-show-call-42) [b](page.md#again-1) [c](a%20lesson.ipynb#1.-Two-streams)\n"
        "[d](https://example.org/gone.md) `[e](code.md)`\n"
        "[f](#again-2) [g](a%20lesson.ipynb#Gone) ![h](gone.png)\n\n"
        "| lesson |\n|---|\n| [i] |\n\n"
        "[i]: gone.md\n"
    )
    assert broken_links(page) == ["#again-2", "a%20lesson.ipynb#Gone", "gone.png", "gone.md"]
    assert broken_links(tmp_path / "a lesson.ipynb") == ["#Gone"]


def test_the_cheat_sheet_holds_only_code_that_a_lesson_runs() -> None:
    def bare(code: str) -> str:
        return re.sub(r"#.*|\s", "", code)

    run = bare("\n".join(cell for lesson in lessons() for cell in sources(lesson.master, "code")))
    sheet = parse((ROOT / "docs/cheat-sheet.md").read_text(encoding="utf-8"))
    # A line at the margin starts a statement, unless it closes a bracket or follows a decorator.
    statements = [
        statement
        for token in sheet
        if token.type == "fence"
        for statement in re.findall(r"(?:@.*\n)?\S.*\n(?:[ )].*\n)*", token.content)
    ]
    assert statements
    assert [statement for statement in statements if bare(statement) not in run] == []


def test_the_authors_guide_lists_every_name_that_the_exercises_import() -> None:
    guide = prose(ROOT / "docs/author.md").partition("## What an author may import")[2]
    listed = set(re.findall(r"`(\w+)[`(]", guide.partition("\n## ")[0]))
    assert listed - {"Random"} == set(checking.__all__)
    code = "".join(file.read_text() for file in ROOT.glob("autograder/exercises/**/*.py"))
    assert set(re.findall(r"from (sparkcourse\.\S+) import", code)) == {"sparkcourse.checking"}
