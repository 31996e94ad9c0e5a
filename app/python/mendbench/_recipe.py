"""A recipe, and the repair loop that follows it."""

import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypedDict, TypeVar, Unpack, overload

from . import _calling, _engine, _log
from ._models import Calling, Model, answerer, bytes_of
from ._results import Accept, Judgement, Result, judgement_from
from ._types import TypedSchema

T = TypeVar("T")
U = TypeVar("U")
Text = str | bytes | None


class Settings(TypedDict, total=False):
    """What a recipe holds beside its schema."""

    ceiling: int
    """The most calls for one output, from 0 to 10. The default is 2."""
    prompt: str
    """The name of a built-in prompt, or a template. The default is `questions`."""
    rules: Sequence[Mapping[str, str]]
    """JavaScript rules, each with `place`, `expression` and `message`."""
    fixes: Sequence[Mapping[str, Any]]
    """Taught fixes, each with `place`, `from` and `to`."""
    schema_part: str
    """Which schema applies, if the text holds several."""
    later_model: str
    """Another model on the same server, for every call after the first."""
    mend_locally: bool
    formats: bool


class Options(TypedDict, total=False):
    """What one repair may be told."""

    input: str | Sequence[Any] | None
    """What the model was asked: text or chat messages. Without it, nothing that is missing is asked for."""
    model: Model | None
    """A function or a `Chat`. With none, the output is only mended locally."""
    accept: Accept
    """`usable` lets `value` be read from a `review` too."""
    tool: str
    """The tool that the output calls, if the schema is a list of tools."""
    stop_reason: str | None
    """Why the output ended, in any server's words. It shows that an output was cut off."""
    log: str | os.PathLike[str] | None
    """A file to which the case is appended, with its input and steps."""
    fields: Mapping[str, Any]
    """More fields for that log. `id` and `model` are the record's own."""


def _plain(value: Any) -> Any:
    """Messages are often a client's own objects."""
    if hasattr(value, "model_dump"):
        return value.model_dump(mode="json", exclude_none=True)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")


to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_plain).encode


def _input_of(given: Any) -> bytes:
    if not isinstance(given, (list, tuple)):
        return bytes_of(given, "the input, unless it is a list of messages,")
    return bytes_of(to_json(given), "the input")


def _find_rules_program() -> None:
    program = shutil.which(os.environ.get("MENDBENCH_RULES") or "mendbench-rules")
    if not program:
        raise RuntimeError(
            "the recipe has JavaScript rules, which need the program mendbench-rules. Install Mendbench's .deb, or "
            "run ./run build in its checkout and set MENDBENCH_RULES to the path of build/mendbench-rules"
        )
    _engine.set_rules_program(program)


def _stored_prompt(prompt: str) -> dict[str, str]:
    if text := _engine.built_in_prompt(prompt):
        return {"name": prompt, "text": text}
    if "{{" not in prompt:
        raise ValueError(f"the prompt {prompt!r} is neither a template nor a built-in one, such as questions or again")
    return {"name": "custom", "text": prompt}


class Recipe(Generic[T]):
    """All that decides a repair but the model. It never changes, so threads and tasks can share it.

    Args:
        schema: A JSON Schema or tool definition, as a dict, as JSON text or in a `Path`; or a Pydantic model, or any
            type that Pydantic validates. With none, any JSON passes.
        **settings: See `Settings`.

    Raises:
        ValueError: The schema, the prompt or a rule is broken.
        RuntimeError: It has rules, and nothing is installed to run them.
    """

    @overload
    def __init__(self: "Recipe[U]", schema: type[U], **settings: Unpack[Settings]) -> None: ...
    @overload
    def __init__(self: "Recipe[Any]", schema: Any = None, **settings: Unpack[Settings]) -> None: ...
    def __init__(self, schema: Any = None, **settings: Unpack[Settings]) -> None:
        self._compile({"schema": ""}, None, schema, settings)

    @overload
    @staticmethod
    def load(path: str | os.PathLike[str], schema: type[U], **settings: Unpack[Settings]) -> "Recipe[U]": ...
    @overload
    @staticmethod
    def load(path: str | os.PathLike[str], schema: Any = None, **settings: Unpack[Settings]) -> "Recipe[Any]": ...
    @staticmethod
    def load(path: str | os.PathLike[str], schema: Any = None, **settings: Unpack[Settings]) -> "Recipe[Any]":
        """Reads a workspace that the window saved, or a recipe that Compare exported.

        A `schema` or a setting that is given takes the place of the stored one. Give a Pydantic model to have its
        validators run and to get instances of it.
        """
        file = Path(path)
        try:
            stored, schema_file = _engine.read_workspace(file.read_text(encoding="utf-8-sig").encode())
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"{file}: {error}") from None
        folders = (
            (str((file.parent / schema_file).parent.absolute()), _engine.home_of(str(file))) if schema_file else None
        )
        recipe: Recipe[Any] = Recipe.__new__(Recipe)
        recipe._compile(json.loads(stored), folders, schema, settings)
        return recipe

    def _compile(
        self, stored: dict[str, Any], folders: tuple[str, str] | None, schema: Any, settings: Settings
    ) -> None:
        """`folders` are where the schema's references start from, and what they may not leave."""
        if unknown := settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unknown setting {unknown.pop()!r}; expected one of {sorted(Settings.__optional_keys__)}")
        typed = None
        if isinstance(schema, os.PathLike):
            file = Path(schema).absolute()
            schema = _engine.json_if_yaml(file.read_text(encoding="utf-8-sig"))
            folders = (str(file.parent), _engine.home_of(str(file)))
        elif isinstance(schema, (Mapping, list, bool)):
            schema = to_json(schema)
        elif schema is not None and not isinstance(schema, str):
            typed = TypedSchema(schema)
            schema = typed.text
        if schema is not None:
            if not schema.strip():
                raise ValueError("the schema is empty; pass None to accept any JSON")
            if schema.endswith((".json", ".yaml", ".yml")) and "\n" not in schema:
                raise ValueError(f"a str is the schema's text; for a file, pass Path({schema!r})")
            stored |= {"schema": schema, "schema_part": ""}
        if settings.get("ceiling", 0) not in range(11):
            raise ValueError(f"the ceiling must be a whole number from 0 to 10; got {settings['ceiling']!r}")
        stored |= settings
        if "prompt" in settings:
            stored["prompt"] = _stored_prompt(settings["prompt"])
        stored["own_schemas"] = False
        self.__setstate__((stored, folders or ("", ""), typed))

    def __getstate__(self) -> tuple[dict[str, Any], tuple[str, str], TypedSchema | None]:
        return self._state

    def __setstate__(self, state: tuple[dict[str, Any], tuple[str, str], TypedSchema | None]) -> None:
        stored, folders, typed = self._state = state
        if stored.get("rules"):
            _find_rules_program()
        try:
            self._engine = _engine.Recipe(to_json(stored), *folders, typed.objections if typed else None)
        except RuntimeError as error:
            raise ValueError(f"a setting has the wrong form: {error}") from None
        self._parse: Callable[[str], T] = typed.parse if typed else json.loads
        self._later_model: str = stored.get("later_model", "")

    def check(self, output: Text, *, tool: str = "", stop_reason: str | None = None) -> Judgement:
        """Judges an output layer by layer, and changes nothing."""
        return judgement_from(json.loads(self._engine.check(bytes_of(output, "the output"), tool, stop_reason or "")))

    def repair(self, output: Text, **options: Unpack[Options]) -> Result[T]:
        """Mends an output locally, then calls the model within the ceiling. See `Options`.

        An exception of the model's passes through, once the case has been logged.
        """
        if not options:
            return Result(
                self._engine.start(bytes_of(output, "the output"), b"", "", "", False), self._parse, "faithful"
            )
        return _calling.run(self._repair(output, **options))

    async def arepair(self, output: Text, **options: Unpack[Options]) -> Result[T]:
        """The same as `repair`, for a model that is async. One that is not runs on another thread."""
        return await _calling.run_async(self._repair(output, **options))

    def _repair(
        self,
        output: Text,
        *,
        input: str | Sequence[Any] | None = None,
        model: Model | None = None,
        accept: Accept = "faithful",
        tool: str = "",
        stop_reason: str | None = None,
        log: str | os.PathLike[str] | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> Calling[Result[T]]:
        if accept not in ("faithful", "usable"):
            raise ValueError(f'accept must be "faithful" or "usable"; got {accept!r}')
        answer = None if model is None else answerer(model, self._later_model)
        # What is wrong with the log must show before anything is paid for.
        if log is not None:
            _log.require_writable(log)
            rest = dict(fields or {})
            record = (str(rest.pop("id", None) or os.urandom(6).hex()), str(rest.pop("model", "")), int(time.time()))
            more = json.dumps(rest, default=str) if rest else ""
        run = self._engine.start(
            bytes_of(output, "the output"), _input_of(input), tool, stop_reason or "", answer is not None
        )
        try:
            while answer and (request := run.next_request()):
                run.accept(request, (yield from answer(request)))
        except BaseException as error:
            # Its message may quote a key, so only its kind is logged.
            run.fail(f"the call raised {type(error).__name__}")
            raise
        finally:
            result = Result(run, self._parse, accept)
            if log is not None:
                _log.append(log, run.log_line(*record, more))
        return result
