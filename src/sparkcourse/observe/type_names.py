"""Takes apart a type as DDL writes it. Spark's own parser needs a JVM, and exercises have none."""

import re
from functools import cache

_FIELD = re.compile(r"\s*(?:`((?:[^`]|``)*)`|([^\s:]+))\s*:?\s*(\S.*?)\s*", re.DOTALL)


def base_name(kind: str) -> str:
    """ "decimal" for "decimal(10,2)", and "array" for "array<int>"."""
    return re.split(r"[^a-z_]", kind.strip().lower())[0]


@cache
def parameters(kind: str) -> tuple[str, ...]:
    """What stands between the type's brackets: ("string", "int") for "map<string,int>"."""
    inside = re.search(r"[<(](.*)[>)]", kind, re.DOTALL)
    return split_at_commas(inside[1]) if inside else ()


@cache
def split_at_commas(text: str) -> tuple[str, ...]:
    """A comma inside brackets or backticks does not count."""
    parts, depth = [""], 0
    for token in re.findall(r"`[^`]*`|.", text, re.DOTALL):
        depth += (token in ("<", "(")) - (token in (">", ")"))
        if token == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += token
    return tuple(part.strip() for part in parts if part.strip())


def name_and_type(field: str) -> tuple[str, str]:
    """Reads "id int", "id: int" and "`user-id` int"."""
    found = _FIELD.fullmatch(field)
    if not found or not re.search(r"[\s:`]", field.strip()):
        raise ValueError(f"{field!r} is not a column's name followed by its type.")
    quoted, bare, kind = found.groups()
    return bare or quoted.replace("``", "`"), kind
