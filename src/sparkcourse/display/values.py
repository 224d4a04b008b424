"""One cell's value as text, so that two values that differ never look alike.

A single value reads as Spark prints it. Spark prints NULL and the string "NULL" alike, though,
and leaves out a struct's field names, so we add quotes where they are needed, and the names.
"""

import hashlib
import json
import unicodedata
from collections.abc import Mapping
from typing import Any

from sparkcourse.observe.values import SparkText, Struct, pairs_of, spark_text

LONGEST_VALUE = 100_000
LINE_BREAK = "↵"


def format_value(value: Any) -> str:
    """A string keeps its line breaks, and each has a mark before it."""
    text = _string(value) if _is_string(value) else _formatted(value)
    return _shortened(text, LONGEST_VALUE)


def format_briefly(value: Any, longest: int) -> str:
    """On one line, for a label in a picture."""
    return _shortened(format_value(value).replace("\n", ""), longest)


def _shortened(text: str, longest: int) -> str:
    """The digest keeps apart two values that differ only in the part that is left out."""
    note = f"… ({len(text):,} characters, #{hashlib.sha256(text.encode()).hexdigest()[:6]})"
    return text if len(text) <= longest + len(note) else text[:longest] + note


def _formatted(value: Any) -> str:
    match value:
        case str() if _is_string(value):
            return _quoted(value)
        case list() | tuple():
            return f"[{', '.join(map(_formatted, value))}]"
        case Struct():
            fields = (f"{name}: {_formatted(item)}" for name, item in value.pairs)
            return f"{{{', '.join(fields)}}}"
        case Mapping():
            entries = (f"{_formatted(key)} -> {_formatted(item)}" for key, item in pairs_of(value))
            return f"{{{', '.join(entries)}}}"
        case SparkText():  # a variant's JSON may hold any character
            return _with_escapes(value)
    return spark_text(value)


def _is_string(value: Any) -> bool:
    return isinstance(value, str) and not isinstance(value, SparkText)


def _string(text: str) -> str:
    lines = text.split("\n")
    could_mislead = (
        text.upper() in ("", "NULL")
        or text != text.strip(" ")
        or text[0] == '"'
        or any(line != _with_escapes(line) for line in lines)
    )
    if could_mislead:
        return '"{}"'.format(f"{LINE_BREAK}\n".join(_quoted(line)[1:-1] for line in lines))
    return f"{LINE_BREAK}\n".join(lines)


def _quoted(text: str) -> str:
    return _with_escapes(json.dumps(text, ensure_ascii=False))


def _with_escapes(text: str) -> str:
    """Spells out what cannot be seen, and letters that have a second spelling that looks alike."""
    is_usual_spelling = unicodedata.is_normalized("NFC", text)
    if is_usual_spelling and text.isprintable() and LINE_BREAK not in text:
        return text
    return "".join(
        character
        if character.isprintable()
        and character != LINE_BREAK
        and (is_usual_spelling or character.isascii())
        else json.dumps(character)[1:-1]
        for character in text
    )
