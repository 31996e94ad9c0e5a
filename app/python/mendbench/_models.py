"""Models: the user's own function, or an OpenAI or Anthropic client."""

import inspect
import json
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

from . import _engine

T = TypeVar("T")
# Work that yields each call that must be made, and is sent its answer or thrown its exception. So the same code serves
# `repair` and `arepair`.
Calling = Generator[Callable[[], Any], Any, T]

_CLIENT_OPTIONS = ("timeout", "extra_headers", "extra_query")
_TOKEN_CAPS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class Reply:
    """What a model function may return in place of plain text. `stop_reason` is any server's, such as `length`."""

    text: str
    stop_reason: str = "stop"
    input_tokens: int | None = None
    output_tokens: int | None = None


def bytes_of(text: str | bytes | None, what: str) -> bytes:
    if isinstance(text, str):
        return text.encode("utf-8", "surrogatepass")
    if text is None or isinstance(text, bytes):
        return text or b""
    raise TypeError(f"{what} must be text; got {type(text).__name__}")


def _reply_from(answer: Any) -> _engine.Reply:
    if isinstance(answer, Reply):
        return _engine.Reply(
            bytes_of(answer.text, "a reply"), answer.stop_reason, answer.input_tokens, answer.output_tokens
        )
    if hasattr(answer, "choices") or hasattr(answer, "stop_reason"):
        return _engine.Reply.decode(answer.model_dump_json(warnings=False), not hasattr(answer, "choices"))
    return _engine.Reply(
        bytes_of(answer, "what the model returns, unless it is a Reply or a client's response,"), "stop", None, None
    )


class Chat:
    """A model behind a client of the `openai` or `anthropic` package, sync or async.

    Keys, proxies and transport retries stay with the client. Keep one `Chat` for many repairs: it remembers which
    constraints its server refuses. Threads can share it.

    Args:
        client: Such as `OpenAI()` or `AsyncAnthropic()`.
        model: The model's name on the server.
        json_mode: `auto` sends a constraint with the prompts that rely on one, `schema` with all, `json` asks only for
            JSON, and `off` for nothing.
        **settings: Fields of each request, such as `temperature` and `max_tokens`. `timeout`, `extra_headers` and
            `extra_query` go to the client.
    """

    def __init__(
        self, client: Any, model: str, *, json_mode: Literal["auto", "json", "schema", "off"] = "auto", **settings: Any
    ) -> None:
        if not is_client(client):
            raise TypeError(f"Chat needs an OpenAI or Anthropic client; got {type(client).__name__}")
        if json_mode not in _engine.JsonMode.__members__:
            raise ValueError(f"json_mode must be auto, json, schema or off; got {json_mode!r}")
        self._anthropic = not hasattr(client, "chat")
        self._create = client.messages.create if self._anthropic else client.chat.completions.create
        self._model = model
        self._options = {name: settings.pop(name) for name in _CLIENT_OPTIONS if name in settings}
        self._settings = {**settings.pop("extra_body", {}), **settings}
        if self._anthropic:
            self._settings.setdefault("max_tokens", _engine.ANTHROPIC_TOKEN_CAP)
            # Unless it is given a time-out, that client refuses a high token cap.
            self._options.setdefault("timeout", client.timeout)
        self._chat = _engine.Chat(self._anthropic, client.base_url.host, _engine.JsonMode[json_mode])

    def __repr__(self) -> str:
        return f"Chat(model={self._model!r})"

    def _answer(self, request: _engine.Request) -> Calling[_engine.Reply]:
        if not self._chat.constrains(request):
            return (yield from self._send(request.unconstrained()))
        try:
            reply = yield from self._send(request)
        except Exception as error:
            status, complaint = _refusal_in(error)
            if not status or not _engine.may_be_constraint(status, complaint):
                raise
            reply = yield from self._send(request.unconstrained())
            if reply.is_attempt:
                self._chat.note_refused(request, complaint)
            return reply
        if reply.is_attempt:
            self._chat.note_taken()
        return reply

    def _send(self, request: _engine.Request) -> Calling[_engine.Reply]:
        fields = json.loads(self._chat.body(request)) | self._settings | {"model": request.model or self._model}
        body = {name: value for name, value in fields.items() if value is not None}
        for cap in body.keys() & _TOKEN_CAPS:
            body[cap] = max(body[cap], request.least_token_cap or 0)
        # The other fields go as they are, since each version of a client has its own list of those that it knows.
        named = {name: body.pop(name) for name in ("model", "messages", "max_tokens") if name in body}
        started = time.perf_counter()
        try:
            reply = _reply_from((yield partial(self._create, **named, **self._options, extra_body=body)))
        except Exception as error:
            rejected = _engine.Reply.rejected(_refusal_in(error)[1])
            if rejected is None:
                raise
            reply = rejected
        reply.seconds = time.perf_counter() - started
        reply.model = reply.model or named["model"]
        self._chat.finish(reply, request)
        return reply


def _refusal_in(error: Any) -> tuple[int, str]:
    """The HTTP status and body that a client's exception holds; 0 if it holds none."""
    return (
        (error.status_code, json.dumps(error.body))
        if hasattr(error, "status_code") and hasattr(error, "body")
        else (0, "")
    )


def is_client(model: Any) -> bool:
    return hasattr(model, "base_url") and (hasattr(model, "chat") or hasattr(model, "messages"))


class _Function:
    """The user's function. It gets the messages, and whichever of `schema`, `model` and `max_tokens` it names."""

    def __init__(self, function: Callable[..., Any], later_model: str) -> None:
        self._function = function
        try:
            self._names = set(list(inspect.signature(function).parameters)[1:])
        except ValueError:
            self._names = set()
        if later_model and "model" not in self._names:
            raise TypeError(
                f"the recipe sends later calls to {later_model}, so the function needs a parameter model=None"
            )

    def _answer(self, request: _engine.Request) -> Calling[_engine.Reply]:
        if not (request.wants_constraint and "schema" in self._names):
            request = request.unconstrained()
        arguments: dict[str, Any] = {"schema": json.loads(request.constraint or "null")}
        if request.model:
            arguments["model"] = request.model
        if request.least_token_cap:
            arguments["max_tokens"] = request.least_token_cap
        wanted = {name: value for name, value in arguments.items() if name in self._names}
        started = time.perf_counter()
        reply = _reply_from((yield partial(self._function, json.loads(request.messages), **wanted)))
        reply.seconds = time.perf_counter() - started
        reply.model = reply.model or request.model or getattr(self._function, "__name__", "")
        reply.constraint = request.constraint
        return reply


Model = Chat | Callable[..., Any]


def answerer(model: Model, later_model: str) -> Callable[[_engine.Request], Calling[_engine.Reply]]:
    if isinstance(model, Chat):
        return model._answer
    if is_client(model):
        raise TypeError('a client needs the name of a model; pass model=mendbench.Chat(client, "NAME")')
    if not callable(model):
        raise TypeError(f"the model must be a function or a mendbench.Chat; got {type(model).__name__}")
    return _Function(model, later_model)._answer
