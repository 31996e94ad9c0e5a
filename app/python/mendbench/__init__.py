"""Validates and repairs a model's JSON, with the engine of the Mendbench workbench.

result = mendbench.repair(text, schema=Ticket, input=messages, model=ask)
ticket = result.value  # raises unless it was valid, or was repaired faithfully
"""

import os
from functools import lru_cache
from typing import Any, TypeVar, Unpack, overload

from . import _engine
from ._models import Chat, Reply
from ._recipe import Options, Recipe, Settings, Text, to_json
from ._results import Change, Judgement, Problem, RepairError, Result, ReviewNeeded, Step

__all__ = [
    "Change",
    "Chat",
    "Judgement",
    "Options",
    "Problem",
    "Recipe",
    "RepairError",
    "Reply",
    "Result",
    "ReviewNeeded",
    "Settings",
    "Step",
    "arepair",
    "check",
    "repair",
]
__version__ = _engine.VERSION

T = TypeVar("T")


@lru_cache(maxsize=512)
def _cached_recipe(schema: Any, ceiling: int | None) -> Recipe[Any]:
    return Recipe(schema) if ceiling is None else Recipe(schema, ceiling=ceiling)


def _recipe_for(schema: Any, ceiling: int | None) -> Recipe[Any]:
    if isinstance(schema, (dict, list)):
        schema = to_json(schema)
    # A file may change, so it is read each time.
    is_kept = not isinstance(schema, os.PathLike) and _is_hashable(schema)
    return (_cached_recipe if is_kept else _cached_recipe.__wrapped__)(schema, ceiling)


def _is_hashable(schema: Any) -> bool:
    try:
        hash(schema)
    except TypeError:
        return False
    return True


def check(output: Text, schema: Any = None, *, tool: str = "", stop_reason: str | None = None) -> Judgement:
    """Judges an output layer by layer, and changes nothing. `Recipe` says what the schema may be."""
    return _recipe_for(schema, None).check(output, tool=tool, stop_reason=stop_reason)


@overload
def repair(output: Text, schema: type[T], *, ceiling: int | None = None, **options: Unpack[Options]) -> Result[T]: ...
@overload
def repair(
    output: Text, schema: Any = None, *, ceiling: int | None = None, **options: Unpack[Options]
) -> Result[Any]: ...
def repair(output: Text, schema: Any = None, *, ceiling: int | None = None, **options: Unpack[Options]) -> Result[Any]:
    """Mends an output locally, then calls the model at most `ceiling` times, which is 2 by default.

    `Recipe` says what the schema may be, and takes every other setting. `Options` lists the other arguments.
    """
    return _recipe_for(schema, ceiling).repair(output, **options)


@overload
async def arepair(
    output: Text, schema: type[T], *, ceiling: int | None = None, **options: Unpack[Options]
) -> Result[T]: ...
@overload
async def arepair(
    output: Text, schema: Any = None, *, ceiling: int | None = None, **options: Unpack[Options]
) -> Result[Any]: ...
async def arepair(
    output: Text, schema: Any = None, *, ceiling: int | None = None, **options: Unpack[Options]
) -> Result[Any]:
    """The same as `repair`, for a model that is async. One that is not runs on another thread."""
    return await _recipe_for(schema, ceiling).arepair(output, **options)
