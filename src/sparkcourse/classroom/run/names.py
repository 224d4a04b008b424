"""Which cells' names a test depends on, found without running anything."""

import symtable
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager


@dataclass(frozen=True)
class _Names:
    read: frozenset[str] = frozenset()
    assigned: frozenset[str] = frozenset()


def names_assigned(sources: Iterable[str]) -> set[str]:
    return {name for source in sources for name in _names(source).assigned}


def names_needed(test: str, sources: Iterable[str]) -> set[str]:
    """What `test` reads, what the cells that assign those names read, and so on."""
    needed, waiting = set(_names(test).read), [_names(source) for source in sources]
    while providers := [cell for cell in waiting if cell.assigned & needed]:
        waiting = [cell for cell in waiting if not cell.assigned & needed]
        needed.update(*(cell.read for cell in providers))
    return needed


@lru_cache(maxsize=512)
def _names(source: str) -> _Names:
    try:
        with warnings.catch_warnings(action="ignore"):
            table = symtable.symtable(TransformerManager().transform_cell(source), "cell", "exec")
        symbols = list(_globals(table))
    except Exception:  # it does not parse, so it would not run either
        return _Names()
    return _Names(
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_referenced()),
        frozenset(symbol.get_name() for symbol in symbols if symbol.is_assigned()),
    )


def _globals(table: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in table.get_symbols() if symbol.is_global())
    for child in table.get_children():
        yield from _globals(child)
