"""What `check` and `repair` return."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar, cast

from . import _engine

T = TypeVar("T")
Outcome = Literal["valid", "repaired", "review", "failed", "error", "text"]
Accept = Literal["faithful", "usable"]


@dataclass(frozen=True)
class Problem:
    """One failed check. `pointer` is a JSON Pointer; `line` and `column` count from 1."""

    pointer: str
    message: str
    rule: str
    line: int
    column: int

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Judgement:
    """An output's verdict, which is `valid` or the first layer that it fails. It is true only if valid.

    `error` means that it could not be judged, and `text` that it is a plain reply where only tools were offered.
    """

    verdict: Literal["valid", "syntax", "shape", "semantic", "error", "text"]
    problems: tuple[Problem, ...]
    cut_off: bool
    error: str | None

    def __bool__(self) -> bool:
        return self.verdict == "valid"

    def __str__(self) -> str:
        reasons = [self.error] if self.error else self.problems
        return "\n".join(f"{self.verdict}: {reason}" for reason in reasons) or self.verdict


@dataclass(frozen=True)
class Change:
    """How a value differs from the original's. It is `faithful` if it can be read out of the old one."""

    kind: Literal["form", "asked_for", "taught", "chosen", "not_asked_for", "invented"]
    pointer: str
    before: str
    after: str
    faithful: bool
    description: str

    def __str__(self) -> str:
        return self.description


@dataclass(frozen=True)
class Step:
    """The output as it was at first, after local mending, or after a call. Only a call has the last three fields."""

    source: Literal["original", "local", "call"]
    output: str
    judgement: Judgement
    fixes: tuple[str, ...]
    prompt: str | None
    constraint: str | None
    reply: str | None


def judgement_from(stored: dict[str, Any]) -> Judgement:
    problems = tuple(Problem(p["pointer"], p["message"], p["rule"], p["line"], p["column"]) for p in stored["problems"])
    return Judgement(stored["verdict"], problems, stored["cut_off"], stored.get("error"))


def _step_from(stored: dict[str, Any]) -> Step:
    fixes = tuple(fix["name"] for fix in stored.get("fixes", ()))
    reply = stored.get("reply", stored["output"]) if stored["source"] == "call" else None
    judgement = judgement_from(stored)
    return Step(
        stored["source"], stored["output"], judgement, fixes, stored.get("prompt"), stored.get("constraint"), reply
    )


class Result(Generic[T]):
    """How a repair ended. It is true if `value` can be had.

    Attributes:
        outcome: `valid` as it was; `repaired` faithfully; `review`, which passes but holds something that a model or
            a doubtful mending chose; `failed`; `error`, if it could not be judged; or `text`.
        output: The last output's text, whether or not it passes.
        calls: How many replies the model gave.
    """

    def __init__(self, run: _engine.Run, parse: Callable[[str], T], accept: Accept) -> None:
        outcome, output, calls = run.finish()
        self.outcome = cast(Outcome, outcome)
        self.output = output.decode("utf-8", "replace")
        self.calls = calls
        self._run = run
        self._parse = parse
        self._accept = accept

    @cached_property
    def value(self) -> T:
        """The output as an instance of the schema's type, or else as `json.loads` reads it.

        Raises:
            ReviewNeeded: The outcome is `review`, and the repair was not given `accept="usable"`.
            RepairError: The output does not pass.
        """
        if not self:
            raise (ReviewNeeded if self.outcome == "review" else RepairError)(self)
        return self._parse(self.output)

    @cached_property
    def _details(self) -> dict[str, Any]:
        return cast(dict[str, Any], json.loads(self._run.details()))

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """What differs from the original, unfaithful changes first. Empty unless the output passes."""
        return tuple(
            Change(change["kind"], change["pointer"], change["before"], change["after"], change["faithful"], words)
            for change, words in zip(self._details["changes"], self._details["descriptions"], strict=True)
        )

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The original, and each later output with what made it."""
        return tuple(map(_step_from, self._details["steps"]))

    @property
    def error(self) -> str | None:
        """Why the outcome is `failed` or `error`."""
        return cast(str | None, self._details["error"])

    @property
    def input_tokens(self) -> int | None:
        """Of all calls; `None` if the model did not say."""
        return cast(int | None, self._details["input_tokens"])

    @property
    def output_tokens(self) -> int | None:
        """Of all calls; `None` if the model did not say."""
        return cast(int | None, self._details["output_tokens"])

    def to_dict(self) -> dict[str, Any]:
        """What `mendbench-cli repair --json` prints."""
        return {key: value for key, value in self._details.items() if key != "descriptions"}

    def __bool__(self) -> bool:
        return self.outcome in ("valid", "repaired") or (self.outcome == "review" and self._accept == "usable")

    def __repr__(self) -> str:
        output = self.output if len(self.output) <= 80 else self.output[:79] + "…"
        return f"Result(outcome={self.outcome!r}, calls={self.calls}, output={output!r})"

    def __str__(self) -> str:
        if self.error:
            return self.error if self.outcome == "failed" else f"error: {self.error}"
        how = (
            f", after {self.calls} call{'s' * (self.calls > 1)}"
            if self.calls
            else ", mended locally" * bool(self.changes)
        )
        return "\n".join([self.outcome + how, *(f"  {change}" for change in self.changes), self.output])

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_details": self._details, "_run": None}


class RepairError(Exception):
    """Raised on reading the value of a result that has none. `result` is that result."""

    def __init__(self, result: Result[Any]) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.error or "the output is a plain reply, with no JSON"


class ReviewNeeded(RepairError):
    """The output passes, but nothing proves that it says what the original meant."""

    def __str__(self) -> str:
        doubts = "; ".join(str(change) for change in self.result.changes[:3] if not change.faithful)
        return f'{doubts}. To take such results, pass accept="usable"'
