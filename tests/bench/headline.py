"""The headline measurement: real failures, repaired by a real model, under each prompt and with instructor.

Usage: headline.py cases URL REAL_LOG SEED COUNT > cases.jsonl   half from REAL_LOG, half the model's own failures
       headline.py instructor URL cases.jsonl                    needs: pip install instructor
"""

import json
import random
import subprocess
import sys
import tempfile
import threading
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CLI = Path(__file__).resolve().parents[2] / "build" / "mendbench-cli"
MODEL = "SmolLM2-360M-Instruct"
TOKEN_CAP = 200
PARALLEL = 8


def closed(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


TEXT, WHOLE = {"type": "string"}, {"type": "integer"}
TASKS: list[tuple[Json, str, str, dict[str, list[str]]]] = [
    (
        closed(category={"enum": ["bug", "feature", "question"]}, device=closed(system=TEXT, version=WHOLE)),
        "category (bug, feature or question) and device (an object with system and a whole-number version)",
        "On {system} {number}, {event}.",
        {
            "system": ["Android", "iOS", "Windows", "Debian"],
            "event": ["the export crashes", "I would like a dark theme", "how do I log out?", "search is very slow"],
        },
    ),
    (
        closed(
            items={"type": "array", "items": closed(name=TEXT, quantity=WHOLE)},
            shipping={"enum": ["standard", "express"]},
        ),
        "items (a list of objects with name and quantity) and shipping (standard or express)",
        "Please send {number} {goods}, {speed}.",
        {
            "goods": ["notebooks", "lamps", "chairs and one desk", "cables"],
            "speed": ["overnight", "no hurry", "as fast as you can", "by normal post"],
        },
    ),
    (
        closed(title=TEXT, when=closed(date={"type": "string", "format": "date"}, minutes=WHOLE)),
        "title and when (an object with date as YYYY-MM-DD and minutes as a number)",
        "The {meeting} is on {month} {number}, 2026, and takes {length}.",
        {
            "meeting": ["design review", "budget call", "fire drill", "team lunch"],
            "month": ["March", "June", "October"],
            "length": ["half an hour", "45 minutes", "two hours"],
        },
    ),
]


def chat(url: str, body: Json) -> Json:
    request = urllib.request.Request(url + "/chat/completions", json.dumps({"model": MODEL, **body}).encode())
    request.add_header("Content-Type", "application/json")
    with urllib.request.urlopen(request, timeout=1800) as response:
        return dict(json.load(response))


def run_cli(command: str, records: list[Json], *options: str) -> list[Json]:
    log = "".join(json.dumps(record) + "\n" for record in records)
    arguments = [str(CLI), command, "--log", "-", "--json", *options]
    done = subprocess.run(arguments, input=log, capture_output=True, text=True, check=False)
    return [json.loads(line) for line in done.stdout.split("\n") if line]


def failing(records: list[Json]) -> list[Json]:
    return [record for record, result in zip(records, run_cli("check", records)) if result["verdict"] != "valid"]


def own_output(url: str, seed: int) -> Json:
    rng = random.Random(seed)
    schema, keys, sentence, words = TASKS[seed % len(TASKS)]
    text = sentence.format(number=rng.randint(2, 28), **{name: rng.choice(options) for name, options in words.items()})
    prompt = f"Text: {text}\n\nDescribe the text as one JSON object with the keys {keys}."
    body = {"messages": [{"role": "user", "content": prompt}], "temperature": 0.7, "seed": seed, "max_tokens": 120}
    return {"id": f"own-{seed}", "output": chat(url, body)["choices"][0]["message"]["content"], "schema": schema}


def make_cases(url: str, real_log: str, seed: int, count: int) -> None:
    """Even seeds draw from one half of the real replies and odd seeds from the other, so tuning can use its own."""
    records = [json.loads(line) for line in Path(real_log).read_text(encoding="utf-8").split("\n") if line]
    short = [
        {key: r[key] for key in ("id", "output", "schema")} for r in records[seed % 2 :: 2] if len(r["output"]) < 400
    ]
    cases = random.Random(seed).sample(failing(short), count // 2)
    with ThreadPoolExecutor(PARALLEL) as pool:
        for start in range(seed * 10_000, (seed + 1) * 10_000, PARALLEL):
            if len(cases) >= count:
                break
            cases += failing(list(pool.map(lambda number: own_output(url, number), range(start, start + PARALLEL))))
    sys.stdout.writelines(json.dumps(case) + "\n" for case in cases[:count])


def python_type(schema: Json) -> Any:
    """The Pydantic type that says what a schema of these cases says."""
    import datetime
    import typing

    import pydantic

    subscript: Any = {"enum": typing.Literal, "list": list}
    if "enum" in schema:
        return subscript["enum"][tuple(schema["enum"])]
    if schema["type"] == "array":
        return subscript["list"][python_type(schema["items"])]
    if schema["type"] != "object":
        return datetime.date if schema.get("format") == "date" else {"string": str, "integer": int}[schema["type"]]
    fields: Any = {name: (python_type(inner), ...) for name, inner in schema["properties"].items()}
    return pydantic.create_model("Answer", __config__=pydantic.ConfigDict(extra="forbid"), **fields)


def repair_with_instructor(url: str, case: Json) -> Json:
    """instructor's first call is answered with the logged output, at no cost; its two retries go to the model."""
    import instructor
    import openai

    client = openai.OpenAI(base_url=url, api_key="none", timeout=1800)
    create = client.chat.completions.create
    spent = {"calls": -1, "tokens": 0}

    def counted(**request: Any) -> Any:
        spent["calls"] += 1
        if spent["calls"] == 0:
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": case["output"]}}
            logged = {"id": "logged", "object": "chat.completion", "created": 0, "model": MODEL, "choices": [choice]}
            return openai.types.chat.ChatCompletion.model_validate(logged)
        reply = create(**request)
        spent["tokens"] += reply.usage.total_tokens
        return reply

    patched = instructor.patch(create=counted, mode=instructor.Mode.MD_JSON)
    try:
        messages = [{"role": "user", "content": "Give the answer as JSON."}]
        settings = {"model": MODEL, "temperature": 0, "max_tokens": TOKEN_CAP, "max_retries": 2}
        output = patched(response_model=python_type(case["schema"]), messages=messages, **settings).model_dump_json()
    except instructor.core.InstructorError:
        output = ""
    return {**case, **spent, "result": output}


def judge(results: list[Json]) -> list[Json]:
    """Has Mendbench judge each result against its original, by serving it as a model's reply."""

    class Replay(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            reply = next(result["result"] for result in results if result["output"] == prompt)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Replay) as server, tempfile.NamedTemporaryFile("w") as prompt:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print("{{output}}", end="", file=prompt, flush=True)
        model = ["--base-url", f"http://127.0.0.1:{server.server_port}", "--model", "replay", "--no-history"]
        records = [{key: result[key] for key in ("id", "output", "schema")} for result in results]
        return run_cli("repair", records, "--no-local", "--ceiling", "1", "--prompt", prompt.name, *model)


def measure_instructor(url: str, path: str) -> None:
    cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    with ThreadPoolExecutor(PARALLEL) as pool:
        results = list(pool.map(lambda case: repair_with_instructor(url, case), cases))
    pairs = list(zip(results, judge(results), strict=True))
    for layer in ("syntax", "shape", "semantic", "all"):
        chosen = [(result, run) for result, run in pairs if layer in ("all", run["steps"][0]["verdict"])]
        outcomes = [run["outcome"] for _, run in chosen]
        row = {"layer": layer, "runs": len(chosen), "faithful": outcomes.count("repaired")}
        row |= {"usable": outcomes.count("repaired") + outcomes.count("review"), "errors": outcomes.count("error")}
        print(json.dumps(row | {name: sum(result[name] for result, _ in chosen) for name in ("calls", "tokens")}))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["cases", url, real_log, seed, count]:
            make_cases(url, real_log, int(seed), int(count))
        case ["instructor", url, path]:
            measure_instructor(url, path)
        case _:
            sys.exit(__doc__)
