"""Mendbench beside its peers, in turn, in one run. Each command prints Markdown rows.

Usage: peers.py logs SEED FAILURES   checking made-up logs, and real failures that each carry a schema
       peers.py paths SEED           other ways through the command line, against a plain log
       peers.py mending REPLIES      how many broken replies each way recovers, and how quickly from Python
       peers.py rescue FAILURES      how many outputs that fail beyond syntax are mended

Needs: pip install ./app/python json-repair jsonschema-rs sourcemeta-jsonschema
"""

import importlib.metadata
import json
import os
import platform
import random
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
CLI = os.environ.get("MENDBENCH_CLI", Path(__file__).resolve().parents[2] / "build" / "mendbench-cli")
WORDS = [
    "parcel",
    "late",
    "refund",
    "screen",
    "frozen",
    "twice",
    "address",
    "crème",
    '"blue"',
    "پرداخت",
    "注文",
    "since",
]

# What a competent user writes: the standard parser, and the fastest validator with each schema compiled once.
PYTHON_LOOP = """
import functools, json, sys, jsonschema_rs
compiled = functools.cache(lambda text: jsonschema_rs.validator_for(json.loads(text), validate_formats=True))
shared = compiled(open(sys.argv[2]).read()) if sys.argv[2:] else None
valid = 0
for line in open(sys.argv[1], encoding="utf-8"):
    record = json.loads(line)
    validator = shared or compiled(json.dumps(record["schema"]))
    try:
        valid += validator.is_valid(json.loads(record["output"]))
    except ValueError:
        pass
print(valid)
"""


def closed(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


TEXT = {"type": "string", "minLength": 1}
TICKET = closed(category={"enum": ["bug", "feature", "question"]}, summary=TEXT)
INVOICE = closed(
    number={"type": "string", "pattern": "^A[0-9]+$"},
    due={"type": "string", "format": "date"},
    buyer=closed(name=TEXT, country={"enum": ["DE", "FR", "IN"]}),
    items={
        "type": "array",
        "items": closed(what=TEXT, count={"type": "integer", "minimum": 1}, each={"type": "number"}),
    },
)


def words(pick: random.Random, most: int) -> str:
    return " ".join(pick.choices(WORDS, k=pick.randint(2, most)))


def ticket(pick: random.Random) -> Json:
    return {"category": pick.choice(["bug", "feature", "question"]), "summary": words(pick, 24)}


def invoice(pick: random.Random) -> Json:
    items = [
        {"what": words(pick, 9), "count": pick.randint(1, 30), "each": pick.randint(1, 9999) / 100}
        for _ in range(pick.randint(1, 14))
    ]
    buyer = {"name": words(pick, 3), "country": pick.choice(["DE", "FR", "IN"])}
    return {
        "number": f"A{pick.randrange(10**7)}",
        "due": f"2026-03-{pick.randint(10, 28)}",
        "buyer": buyer,
        "items": items,
    }


def as_output(pick: random.Random, value: Json) -> str:
    """A fifth fail, in five ways."""
    text = json.dumps(value, ensure_ascii=False, indent=pick.choice([None, 2]))
    faulty = [
        f"```json\n{text}\n```",
        text[: len(text) // 2],
        repr(value),
        text[:-1] + ",}",
        json.dumps({**value, "note": 1}),
    ]
    return pick.choice(faulty) if pick.random() < 0.2 else text


def write_lines(path: str, values: Iterable[object]) -> str:
    Path(path).write_text("".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values), encoding="utf-8")
    return path


def read_lines(path: str) -> list[Json]:
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def timed(command: list[object]) -> tuple[float, float]:
    """Seconds on the clock, and of all cores."""
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    done = subprocess.run(
        [str(word) for word in command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False
    )
    if done.returncode > (command[0] == CLI):
        sys.exit(done.stderr.decode())
    return time.perf_counter() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def medians(commands: dict[str, list[object]]) -> dict[str, tuple[float, float]]:
    rounds = [{name: timed(command) for name, command in commands.items()} for _ in range(5)]
    return {
        name: (statistics.median(r[name][0] for r in rounds), statistics.median(r[name][1] for r in rounds))
        for name in commands
    }


def race(work: str, ours: list[object], peers: dict[str, list[object]]) -> None:
    times = medians({"": [CLI, "check", "--summary", *ours], **peers})
    clock, cores = times.pop("")
    peer = min(times, key=lambda name: times[name])
    ratios = f"{times[peer][0] / clock:.1f} | {times[peer][1] / cores:.1f}"
    print(f"| {work} | {1000 * clock:.0f} ms | {peer} | {ratios} |", flush=True)


def time_logs(pick: random.Random, failures: list[Json]) -> None:
    # The program itself, without the time that its Python launcher takes.
    files = importlib.metadata.files("sourcemeta-jsonschema") or []
    blaze = next(file for file in files if file.name == f"jsonschema-linux-{platform.machine()}").locate()
    loop: list[object] = [sys.executable, "-c", PYTHON_LOOP, "log.jsonl"]
    for name, make, schema, count in (
        ("flat tickets", ticket, TICKET, 300_000),
        ("nested invoices", invoice, INVOICE, 40_000),
    ):
        values = [make(pick) for _ in range(count)]
        write_lines("log.jsonl", ({"id": f"r{n}", "output": as_output(pick, value)} for n, value in enumerate(values)))
        write_lines("schema.json", [{"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}])
        bare: list[object] = [blaze, "validate", "schema.json", write_lines("bare.jsonl", values), "--fast"]
        race(
            f"{count:,} {name}",
            ["--log", "log.jsonl", "--schema", "schema.json"],
            {"jsonschema-rs": [*loop, "schema.json"], "sourcemeta-jsonschema": bare},
        )
    short = [record for record in failures if len(record["output"]) < 2000]
    for distinct in (10, 1_000, 20_000):
        kinds = [
            {"output": r["output"], "schema": {**r["schema"], "title": str(n)}}
            for n, r in enumerate(pick.choices(short, k=distinct))
        ]
        write_lines("log.jsonl", kinds * (20_000 // distinct))
        race(
            f"20,000 real failures, with {distinct:,} distinct schemas", ["--log", "log.jsonl"], {"jsonschema-rs": loop}
        )


def time_paths(pick: random.Random, count: int) -> None:
    outputs = [as_output(pick, ticket(pick)) for _ in range(count)]
    folder = Path(f"folder-{count}")
    folder.mkdir()
    for number, output in enumerate(outputs):
        (folder / f"reply-{number}.txt").write_text(output, encoding="utf-8")
    tests = {
        "/summary": "value.length < 400",
        "/category": "value !== 'other'",
        "": "category !== 'bug' || summary.length > 5",
    }
    rules = write_lines("rules.json", [[{"place": place, "expression": test} for place, test in tests.items()]])
    schema = ["--schema", write_lines("schema.json", [TICKET])]
    log = [
        "--log",
        write_lines("log.jsonl", ({"id": f"r{n}", "output": output} for n, output in enumerate(outputs))),
        *schema,
    ]
    times = medians(
        {
            "": [CLI, "check", "--summary", *log],
            "A folder of files": [CLI, "check", "--summary", "--log", folder, *schema],
            "Local `repair --json`": [CLI, "repair", "--json", *log],
            "Three rules": [CLI, "check", "--summary", "--rules", rules, *log],
        }
    )
    plain = times.pop("")[0]
    for work, (clock, _) in times.items():
        print(
            f"| {work}, {count:,} records | {1000 * clock:.0f} ms | {clock / plain:.1f} × the summary ({1000 * plain:.0f} ms) |"
        )


def letters_of(text: str) -> str:
    """What is left of a text whatever its quotes, escapes and layout."""
    unescaped = re.sub(r"\\+(u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[nrtbf])?", "", text)
    return re.sub(r"[^a-z0-9]", "", unescaped.lower()).replace("none", "null")


def is_intact(reply: str, mended: str) -> bool:
    """A heuristic: the result's letters and digits are one unbroken stretch of the reply's, which was not cut off."""
    kept = letters_of(mended)
    return kept in letters_of(reply) and (
        reply.rstrip("` \n").endswith(("}", '"')) or not letters_of(reply).endswith(kept) or "}" in reply[-8:]
    )


def parses(text: str) -> bool:
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def score_mending(records: list[Json]) -> None:
    import json_repair
    import jsonschema_rs
    import mendbench

    def by_mendbench(record: Json) -> str:
        result = mendbench.repair(record["output"], record["schema"])
        return str(result.output) if result else ""

    ways: dict[str, Callable[[Json], str]] = {
        "Mendbench": by_mendbench,
        "json_repair": lambda record: str(json_repair.repair_json(record["output"], ensure_ascii=False)),
        "From the first brace to the last": lambda record: record["output"][
            record["output"].find("{") : record["output"].rfind("}") + 1
        ],
    }
    broken = [record for record in records if not parses(record["output"])]
    print(f"{len(broken):,} replies are not JSON as they stand.")
    for name, mend in ways.items():
        start = time.process_time()
        results = list(map(mend, broken))
        each = 1e6 * (time.process_time() - start) / len(broken)
        passing = [
            (r["output"], text)
            for r, text in zip(broken, results, strict=True)
            if parses(text) and jsonschema_rs.is_valid(r["schema"], json.loads(text))
        ]
        intact = sum(is_intact(*pair) for pair in passing)
        print(f"| {name} | {intact:,} ({intact / len(broken):.1%}) | {len(passing) - intact} | {each:.0f} µs |")


def scalars_of(value: Any) -> str:
    if isinstance(value, (dict, list)):
        return "".join(map(scalars_of, value.values() if isinstance(value, dict) else value))
    return "" if value is None else letters_of(str(value))


def score_rescue(records: list[Json]) -> None:
    import mendbench

    counts: Counter[str] = Counter()
    for record in records:
        result = mendbench.repair(record["output"], record["schema"])
        if result.steps[0].judgement.verdict in ("shape", "semantic"):
            kept = result and scalars_of(result.value) == scalars_of(json.loads(record["output"]))
            counts["mended with no value gained or lost" if kept else "changed" if result else "left"] += 1
    print(dict(counts))


def main() -> None:
    arguments = [str(Path(word).resolve()) if Path(word).is_file() else word for word in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        match arguments:
            case ["logs", seed, failures]:
                time_logs(random.Random(seed), read_lines(failures))
            case ["paths", seed]:
                for count in (10_000, 100_000):
                    time_paths(random.Random(seed), count)
            case ["mending", replies]:
                score_mending(read_lines(replies))
            case ["rescue", failures]:
                score_rescue(read_lines(failures))
            case _:
                sys.exit(__doc__)


if __name__ == "__main__":
    main()
