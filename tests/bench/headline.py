"""The headline measurement: real failures, repaired by a real model in each of several ways, and scored.

Usage: headline.py URL MODEL CASES WAY...   prints a row for each way; "instructor" needs: pip install instructor
       headline.py long FAILURES COUNT      prints, as cases, the shortest documents that mending leaves failing
"""

import json
import os
import re
import subprocess
import sys
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CLI = os.environ.get("MENDBENCH_CLI", Path(__file__).resolve().parents[2] / "build" / "mendbench-cli")
PARALLEL = 6
PASSING = ("valid", "repaired", "review")


@dataclass
class Server:
    url: str
    model: str
    token_cap: int


@dataclass
class Ending:
    """How one case ended. The output is None unless it passes."""

    output: str | None
    tokens: int


def read_cases(path: str) -> list[Json]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def repair(cases: list[Json], *options: object) -> list[Json]:
    log = "".join(json.dumps({k: c[k] for k in ("id", "input", "output", "schema") if k in c}) + "\n" for c in cases)
    arguments = [str(word) for word in (CLI, "repair", "--log", "-", "--json", *options)]
    done = subprocess.run(arguments, input=log, capture_output=True, text=True, check=False)
    results = [json.loads(line) for line in done.stdout.split("\n") if line]
    if len(results) != len(cases) or any(result["outcome"] == "error" for result in results):
        sys.exit(done.stderr or next(result["error"] for result in results if result["outcome"] == "error"))
    return results


def ending_of(result: Json, tokens: int = 0) -> Ending:
    output = result["output"] if result["outcome"] in PASSING else None
    return Ending(output, tokens + result["input_tokens"] + result["output_tokens"])


def with_mendbench(server: Server, cases: list[Json], *options: object, inputs: bool = True) -> list[Ending]:
    """Replies are cached in Mendbench's history, so a run that was cut short goes on from there."""
    model = ("--base-url", server.url, "--model", server.model, "--max-tokens", server.token_cap, "--temperature", 0)
    given = [case if inputs else {**case, "input": ""} for case in cases]
    results = repair(given, *model, "--parallel", PARALLEL, "--timeout", 3600, *options)
    return [ending_of(result) for result in results]


def task_of(case: Json) -> list[Json]:
    task = "Answer with a JSON object that matches this schema:\n" + json.dumps(case["schema"])
    return [{"role": "system", "content": task}, {"role": "user", "content": case["input"]}]


def chat(server: Server, case: Json, messages: list[Json], **more: object) -> Ending:
    body = {"model": server.model, "temperature": 0, "max_tokens": server.token_cap, "messages": messages, **more}
    request = urllib.request.Request(server.url + "/chat/completions", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    with urllib.request.urlopen(request, timeout=3600) as response:
        reply = json.load(response)
    choice, tokens = reply["choices"][0], reply["usage"]["total_tokens"]
    if choice["finish_reason"] != "stop":
        return Ending(None, tokens)
    return ending_of(repair([{**case, "output": choice["message"]["content"]}])[0], tokens)


def by_conversation(server: Server, case: Json, mended: Json) -> Ending:
    """The whole conversation and the error, as retry libraries send it."""
    errors = "\n".join(problem["message"] for problem in mended["steps"][-1]["problems"])
    failure = {"role": "assistant", "content": mended["output"]}
    retry = {"role": "user", "content": f"That failed validation:\n{errors}\nFix it, and answer with only the JSON."}
    return chat(server, case, [*task_of(case), failure, retry])


def by_asking_again(server: Server, case: Json, _: Json) -> Ending:
    """The original request, with the server holding the reply to the schema."""
    form = {"type": "json_schema", "json_schema": {"name": "answer", "schema": case["schema"]}}
    return chat(server, case, task_of(case), response_format=form)


def python_type(schema: Json) -> Any:
    """The Pydantic type that says what a tool's schema says."""
    import typing

    import pydantic

    subscript: Any = {"enum": typing.Literal, "list": list}
    if "enum" in schema:
        return subscript["enum"][tuple(schema["enum"])]
    if schema.get("type") == "array":
        return subscript["list"][python_type(schema.get("items", {}))]
    if "properties" not in schema:
        types = {"string": str, "integer": int, "number": float, "boolean": bool, "object": dict}
        return types.get(schema.get("type", ""), Any)
    fields: Any = {}
    for name, inner in schema["properties"].items():
        default = ... if name in schema.get("required", []) else inner.get("default")
        field = pydantic.Field(default, description=inner.get("description"), alias=name)
        fields[name.lstrip("_")] = (python_type(inner), field)
    return pydantic.create_model("Answer", __config__=pydantic.ConfigDict(extra="forbid"), **fields)


def by_instructor(server: Server, case: Json, mended: Json) -> Ending:
    """instructor's first call is answered with the failure, at no cost. Its one retry goes to the model."""
    import instructor
    import openai

    create = openai.OpenAI(base_url=server.url, api_key="none", timeout=3600).chat.completions.create
    replies: list[Any] = []

    def answer(**request: Any) -> Any:
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": mended["output"]}}
        logged = {"id": "logged", "object": "chat.completion", "created": 0, "model": "", "choices": [choice]}
        replies.append(create(**request) if replies else openai.types.chat.ChatCompletion.model_validate(logged))
        tokens.append(replies[-1].usage.total_tokens if replies[-1].usage else 0)
        return replies[-1]

    tokens: list[int] = []
    settings = {"model": server.model, "temperature": 0, "max_tokens": server.token_cap, "max_retries": 1}
    try:
        output = instructor.patch(create=answer, mode=instructor.Mode.JSON)(
            response_model=python_type(case["schema"]), messages=task_of(case)[1:], **settings
        ).model_dump_json(exclude_unset=True, by_alias=True)
    except instructor.core.InstructorError:
        output = replies[-1].choices[0].message.content
    return ending_of(repair([{**case, "output": output}])[0], sum(tokens))


def after_mending(way: Callable[[Server, Json, Json], Ending], server: Server, cases: list[Json]) -> list[Ending]:
    def finish(case: Json, mended: Json) -> Ending:
        return ending_of(mended) if mended["outcome"] in PASSING else way(server, case, mended)

    with ThreadPoolExecutor(PARALLEL) as pool:
        return list(pool.map(finish, cases, repair(cases)))


def by_prompt(*options: object, inputs: bool = True) -> Callable[[Server, list[Json]], list[Ending]]:
    return lambda server, cases: with_mendbench(server, cases, *options, inputs=inputs)


WAYS: dict[str, Callable[[Server, list[Json]], list[Ending]]] = {
    "classic": by_prompt("--prompt", "classic", "--ceiling", 1),
    "concise": by_prompt("--prompt", "concise", "--ceiling", 1),
    "conversation": partial(after_mending, by_conversation),
    "instructor": partial(after_mending, by_instructor),
    "constrained": partial(after_mending, by_asking_again),
    "again": by_prompt("--prompt", "again", "--ceiling", 1),
    "questions": by_prompt("--ceiling", 1),
    "default": by_prompt(),
    "no-input": by_prompt("--ceiling", 1, inputs=False),
    "no-constraint": by_prompt("--ceiling", 1, "--json-mode", "off"),
}


def is_right(value: Any, wanted: Any, has_options: bool) -> bool:
    """With `has_options`, an object lists each key's right values, and "" among them lets the key be absent."""
    if isinstance(value, dict) and isinstance(wanted, dict):
        for key in value.keys() | wanted.keys():
            listed = wanted.get(key)
            options = listed if has_options and isinstance(listed, list) else [listed]
            if value.get(key) is None and ("" in options or None in options):
                continue
            if not any(is_right(value.get(key), option, has_options) for option in options):
                return False
        return True
    if isinstance(value, list) and isinstance(wanted, list):
        return len(value) == len(wanted) and all(is_right(*pair, has_options) for pair in zip(value, wanted))
    if isinstance(value, str) and isinstance(wanted, str):
        return re.findall(r"[^\W_]", value.casefold()) == re.findall(r"[^\W_]", wanted.casefold())
    return bool(value == wanted) and isinstance(value, bool) == isinstance(wanted, bool)


def leaves(value: Any, path: str = "") -> dict[str, Any]:
    if not isinstance(value, (dict, list)):
        return {path: value}
    children = value.items() if isinstance(value, dict) else enumerate(value)
    return {place: leaf for key, child in children for place, leaf in leaves(child, f"{path}/{key}").items()}


def score(cases: list[Json], endings: list[Ending]) -> Json:
    """A long document is hardly ever right as a whole, so its right values are counted too."""
    row = {"usable": 0, "right": 0, "right_values": 0, "values": 0, "tokens": sum(end.tokens for end in endings)}
    for case, ending in zip(cases, endings, strict=True):
        value = json.loads(ending.output or "null")
        wanted, found = leaves(case["expected"]), leaves(value)
        row["usable"] += ending.output is not None
        row["right"] += is_right(value, case.get("accept", case["expected"]), "accept" in case)
        row["right_values"] += sum(place in found and is_right(found[place], wanted[place], False) for place in wanted)
        row["values"] += len(wanted)
    return {**row, "tokens_per_right": round(row["tokens"] / row["right"]) if row["right"] else None}


def long_cases(path: str, count: int) -> list[Json]:
    cases = [case for case in read_cases(path) if case["source"] == "JigsawStack/sob" and "expected" in case]
    left = [case for case, result in zip(cases, repair(cases), strict=True) if result["outcome"] == "failed"]
    documents = [case for case in left if len(case["output"]) > 500]
    return sorted(documents, key=lambda case: len(case["input"]) + len(case["output"]))[:count]


def measure(url: str, model: str, path: str, ways: list[str]) -> None:
    cases = read_cases(path)
    server = Server(url, model, 200 if max(len(case["output"]) for case in cases) < 1000 else 1500)
    for way in ways:
        print(json.dumps({"way": way, "cases": len(cases), **score(cases, WAYS[way](server, cases))}), flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["long", failures, count]:
            sys.stdout.writelines(json.dumps(case) + "\n" for case in long_cases(failures, int(count)))
        case [url, model, path, *ways] if ways and set(ways) <= WAYS.keys():
            measure(url, model, path, ways)
        case _:
            sys.exit(f"{__doc__}\nThe ways: {', '.join(WAYS)}")
