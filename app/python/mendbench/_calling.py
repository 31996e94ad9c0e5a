"""Runs work that yields calls: blocking, or on an event loop."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._models import Calling

T = TypeVar("T")


def run(work: Calling[T]) -> T:
    resume: Callable[[Any], Callable[[], Any]] = work.send
    news: Any = None
    while True:
        try:
            call = resume(news)
        except StopIteration as end:
            return cast(T, end.value)
        try:
            resume, news = work.send, call()
            if inspect.iscoroutine(news):
                news.close()
                raise TypeError("the model is async, so use `await arepair(...)`")
        except BaseException as error:  # noqa: BLE001 - the work gets it, and raises it again
            resume, news = work.throw, error


async def run_async(work: Calling[T]) -> T:
    import asyncio  # it is slow to import, and most programs never come here

    resume: Callable[[Any], Callable[[], Any]] = work.send
    news: Any = None
    while True:
        try:
            call = resume(news)
        except StopIteration as end:
            return cast(T, end.value)
        try:
            # A function that blocks must not hold up the loop.
            is_async = inspect.iscoroutinefunction(inspect.unwrap(getattr(call, "func", call)))
            resume, news = work.send, call() if is_async else await asyncio.to_thread(call)
            if inspect.isawaitable(news):
                news = await news
        except BaseException as error:  # noqa: BLE001 - the work gets it, and raises it again
            resume, news = work.throw, error
