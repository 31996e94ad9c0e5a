"""Checking and local repair: results, bad input, threads and logs."""

import json
import multiprocessing
import pickle
import random
import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import mendbench
import pytest

GOOD = '{"category": "bug", "summary": "Crash"}'


def test_check_names_the_layer_and_place(ticket):
    assert mendbench.check(GOOD, ticket)
    judgement = mendbench.check('{"category": "urgent",\n "summary": "Crash"}', ticket)
    assert not judgement
    assert (judgement.verdict, judgement.problems[0].pointer, judgement.problems[0].column) == (
        "semantic",
        "/category",
        14,
    )
    assert mendbench.check('{"category": "bu', json.dumps(ticket)).cut_off


def test_a_faithful_repair_gives_its_value(ticket):
    result = mendbench.repair("Sure:\n```json\n{'category': 'BUG', 'summary': 'Crash',}\n```", ticket)
    assert (result.outcome, result.calls, result.value) == ("repaired", 0, json.loads(GOOD))
    assert [step.source for step in result.steps][:2] == ["original", "local"]
    assert all(change.faithful for change in result.changes)
    assert str(result).startswith("repaired, mended locally\n  ")
    assert pickle.loads(pickle.dumps(result)).changes == result.changes


def test_a_failed_result_has_no_value(ticket):
    result = mendbench.repair('{"category": "bug"}', ticket, accept="usable")
    assert not result
    with pytest.raises(mendbench.RepairError, match="summary") as raised:
        _ = result.value
    assert pickle.loads(pickle.dumps(raised.value)).result.outcome == "failed"


def test_a_guess_has_a_value_only_if_accepted(ticket):
    options = {"schema": ticket, "input": "It crashes", "model": lambda messages: '{"category": "bug"}'}
    output = '{"category": "urgent", "summary": "Crash"}'
    with pytest.raises(mendbench.ReviewNeeded, match='chose "bug" for "urgent"'):
        _ = mendbench.repair(output, **options).value
    assert mendbench.repair(output, accept="usable", **options).value == json.loads(GOOD)


def test_each_call_is_judged_by_its_tool(ticket):
    tools = [{"name": "file", "input_schema": ticket}, {"name": "count", "input_schema": {"required": ["n"]}}]
    assert [mendbench.check(GOOD, tools, tool=name).verdict for name in ("file", "count", "other")] == [
        "valid",
        "shape",
        "shape",
    ]


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"output": {"a": 1}}, TypeError, "must be text"),
        ({"schema": "{"}, ValueError, "schema is broken"),
        ({"schema": ""}, ValueError, "empty"),
        ({"schema": {"category": "bug"}}, ValueError, "not a JSON Schema"),
        ({"schema": "class Ticket(BaseModel):\n    a: int"}, ValueError, "Python source"),
        ({"schema": 7}, TypeError, "the schema must be"),
        ({"ceiling": 11}, ValueError, "from 0 to 10"),
        ({"ceiling": "2"}, ValueError, "whole number"),
        ({"schema": "schema.json"}, ValueError, "pass Path"),
        ({"accept": "all"}, ValueError, "accept"),
        ({"model": "gpt"}, TypeError, "function"),
        ({"input": 3}, TypeError, "input"),
        ({"inptu": "a"}, TypeError, "inptu"),
        ({"log": "no/such/folder.jsonl"}, FileNotFoundError, "folder"),
    ],
)
def test_a_wrong_call_names_its_cause(arguments, error, cause):
    with pytest.raises(error, match=cause):
        mendbench.repair(**{"output": "{}", **arguments})


def test_no_output_crashes(ticket):
    for output in (None, b"\xff{", "\ud800", "[" * 100_000, "1" * (17 << 20), '{"summary": "\0"}'):
        result = mendbench.repair(output, ticket, log="log.jsonl" if len(output or "") < 100 else None)
        assert result.outcome in ("failed", "error") and str(result) and result.steps
    randomly = random.Random(5)
    for _ in range(3000):
        damaged = bytearray(GOOD.encode())
        for _ in range(3):
            damaged[randomly.randrange(len(damaged))] = randomly.choice(b"\"{}[],:\\' \n\xc3")
        result = mendbench.repair(bytes(damaged), ticket)
        assert not result or mendbench.check(result.output, ticket)
        assert result.steps


def test_other_threads_run_during_a_repair():
    ticks, done = [], threading.Event()

    def tick():
        while not done.wait(0.0001):
            ticks.append(1)

    recipe, output = mendbench.Recipe(), ("[" + "{'a': 1}," * 100_000 + "]").encode()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so that only a release of the GIL lets the other thread in
    try:
        threading.Thread(target=tick).start()
        before = len(ticks)
        assert recipe.repair(output)
        assert len(ticks) > before
    finally:
        sys.setswitchinterval(interval)
        done.set()


def test_threads_share_a_recipe(ticket):
    recipe = mendbench.Recipe(ticket)
    with ThreadPoolExecutor(8) as pool:
        values = pool.map(
            lambda n: recipe.repair(f"{{category: 'Bug', summary: 'n{n}'}}").value["summary"], range(2000)
        )
        assert list(values) == [f"n{n}" for n in range(2000)]


def write_cases(recipe, worker):
    for number in range(40):
        output = json.dumps({"category": "Bug", "summary": "x" * 30_000})
        recipe.repair(
            output,
            input=[{"role": "user", "content": "Hi"}],
            log="log.jsonl",
            fields={"id": f"{worker}-{number}", "model": "m", "shift": worker},
        )


def test_processes_share_a_log(ticket, cli):
    with multiprocessing.get_context("spawn").Pool(4) as pool:
        pool.starmap(write_cases, [(mendbench.Recipe(ticket), worker) for worker in range(4)])
    assert stat.S_IMODE(Path("log.jsonl").stat().st_mode) == 0o600
    records = [json.loads(line) for line in cli("repair", "--log", "log.jsonl", "--json").stdout.splitlines()]
    assert len({record["id"] for record in records}) == len(records) == 160
    assert {(record["outcome"], record["model"], record["input"][0]["content"]) for record in records} == {
        ("repaired", "m", "Hi")
    }
    assert {record["fields"]["shift"] for record in records} == {0, 1, 2, 3}


def test_a_torn_line_costs_no_other_record():
    Path("log.jsonl").write_text('{"id": "torn", "outp')
    mendbench.repair("[1]", log="log.jsonl")
    assert json.loads(Path("log.jsonl").read_text().splitlines()[1])["outcome"] == "valid"
