"""Repairs that call a model: functions, and the real clients against a loopback server."""

import asyncio
import json
import runpy
import subprocess
import threading
from pathlib import Path

import anthropic
import mendbench
import openai
import pytest

OUTPUT = '{"category": "urgent", "summary": "Crash"}'
ANSWER = '{"category": "bug"}'
INPUT = [{"role": "system", "content": "File tickets."}, {"role": "user", "content": "A bug: it crashes"}]


def chat(server, kind, **settings):
    url = server.url + ("/v1" if "OpenAI" in kind.__name__ else "")
    return mendbench.Chat(kind(base_url=url, api_key="sk-secret-key", max_retries=0), "small", **settings)


def repair(kind, *arguments, **options):
    if "Async" in kind.__name__:
        return asyncio.run(mendbench.arepair(*arguments, **options))
    return mendbench.repair(*arguments, **options)


@pytest.mark.parametrize("kind", [openai.OpenAI, openai.AsyncOpenAI, anthropic.Anthropic, anthropic.AsyncAnthropic])
@pytest.mark.parametrize("output", [OUTPUT, "", '{"category": "bug", "summ'])
def test_a_client_sends_what_the_command_line_does(server, cli, ticket, kind, output):
    def script():
        return ['{"category": 5}', '{"category": "bug", "summary": "Crash"}']

    server.answers = script()
    result = repair(
        kind, output, ticket, input=INPUT, model=chat(server, kind, temperature=0, max_tokens=50), log="log"
    )
    ours, server.requests, server.answers = server.requests, [], script()

    line = json.dumps({"output": output, "input": INPUT, "schema": ticket})
    api = "openai" if "OpenAI" in kind.__name__ else "anthropic"
    arguments = ["--base-url", server.url, "--api", api, "--model", "small", "--temperature", "0", "--max-tokens", "50"]
    theirs = json.loads(cli("repair", "--log", "-", "--json", *arguments, input=line).stdout)

    assert ours == [
        {name: value for name, value in body.items() if not name.startswith("stream")} for body in server.requests
    ]
    assert ours and ("response_format" in ours[0] or "output_config" in ours[0])
    for run in (theirs, mine := result.to_dict()):
        for step in run["steps"]:
            step.pop("seconds", None)
    assert mine == {name: theirs[name] for name in mine}
    assert "sk-secret-key" in server.keys[0] and "secret" not in Path("log").read_text()


@pytest.mark.parametrize("kind", [openai.OpenAI, anthropic.AsyncAnthropic])
def test_a_refused_constraint_is_no_attempt_and_is_remembered(server, ticket, kind):
    refusal = (400, {"error": {"message": "structured output is not supported"}})
    server.answers = [lambda body: refusal if "response_format" in body or "output_config" in body else ANSWER]
    model = chat(server, kind)

    async def twice():
        return [await mendbench.arepair(OUTPUT, ticket, input=INPUT, model=model) for _ in range(2)]

    assert [(result.outcome, result.calls) for result in asyncio.run(twice())] == [("review", 1)] * 2
    assert len(server.requests) == 3


def test_a_clients_error_passes_through_and_the_case_is_logged(server, ticket):
    server.answers = [(401, {"error": {"message": "bad key sk-secret-key"}})]
    with pytest.raises(openai.AuthenticationError):
        mendbench.repair(OUTPUT, ticket, input=INPUT, model=chat(server, openai.OpenAI), log="log")
    logged = Path("log").read_text()
    assert json.loads(logged)["error"] == "the call raised AuthenticationError" and "secret" not in logged
    assert len(server.requests) == 1


def test_a_cut_off_reply_is_never_taken(server, ticket):
    cut = {"choices": [{"message": {"content": '{"category": "bug", "summary": "Cra'}, "finish_reason": "length"}]}
    server.answers = [(200, cut)]
    result = mendbench.repair("", ticket, input=INPUT, model=chat(server, openai.OpenAI, max_tokens=5))
    assert (result.outcome, result.input_tokens) == ("failed", None)
    assert server.requests[1]["max_tokens"] > 5


def test_a_wrong_use_of_a_client_says_how(server, ticket):
    with pytest.raises(TypeError, match=r"mendbench\.Chat\(client"):
        mendbench.repair(OUTPUT, ticket, model=openai.OpenAI(base_url=server.url, api_key="none"))
    with pytest.raises(TypeError, match="arepair"):
        mendbench.repair(OUTPUT, ticket, input=INPUT, model=chat(server, openai.AsyncOpenAI))


def test_a_function_gets_the_constraint_only_if_it_names_it(ticket):
    seen = []

    def plain(messages):
        seen.append(messages[-1]["content"])
        return ANSWER

    def constrained(messages, schema):
        seen.append(messages[-1]["content"])
        assert list(schema["properties"]) == ["category"]
        return mendbench.Reply(ANSWER, input_tokens=7, output_tokens=2)

    results = [mendbench.repair(OUTPUT, ticket, input=INPUT, model=model) for model in (plain, constrained)]
    assert [(result.outcome, result.input_tokens) for result in results] == [("review", None), ("review", 7)]
    assert seen[0].startswith(seen[1]) and len(seen[0]) > len(seen[1])


def test_the_ceiling_holds_and_later_calls_name_their_model(ticket):
    names = []

    def ask(messages, model="usual"):
        names.append(model)
        return "no"

    recipe = mendbench.Recipe(ticket, ceiling=3, prompt="concise", later_model="strong")
    assert recipe.repair(OUTPUT, model=ask).outcome == "failed"
    assert names == ["usual", "strong", "strong"]
    with pytest.raises(TypeError, match="model=None"):
        recipe.repair(OUTPUT, model=lambda messages: "no")


def test_arepair_keeps_a_blocking_function_off_the_loop(ticket):
    together = threading.Barrier(2, timeout=30)

    def ask(messages):
        together.wait()
        return ANSWER

    async def both():
        return await asyncio.gather(*(mendbench.arepair(OUTPUT, ticket, input=INPUT, model=ask) for _ in range(2)))

    assert [result.outcome for result in asyncio.run(both())] == ["review"] * 2


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_an_export_runs_what_was_measured(server, cli, ticket, monkeypatch, api):
    monkeypatch.setenv("SOME_KEY", "sk-secret-key")
    Path("schema.json").write_text(json.dumps(ticket))
    Path("log.jsonl").write_text(json.dumps({"output": OUTPUT, "input": INPUT}))
    server.answers = [ANSWER]
    settings = ["--base-url", server.url, "--api", api, "--model", "small", "--api-key-env", "SOME_KEY"]
    extra = ["--temperature", "0", "--extra", '{"top-k": [true, null]}']
    done = cli("compare", "--log", "log.jsonl", "--schema", "schema.json", "--report", "ship.py", *settings, *extra)
    assert "secret" not in Path("ship.py").read_text() + Path("ship.recipe.json").read_text(), done.stderr

    shipped = runpy.run_path("ship.py")["repair"]
    assert shipped("{category: 'Bug', summary: 'Crash'}") == {"category": "bug", "summary": "Crash"}
    with pytest.raises(mendbench.ReviewNeeded):
        shipped(OUTPUT, INPUT)
    measured, sent = server.requests
    assert sent == {name: value for name, value in measured.items() if not name.startswith("stream")}
    assert all("sk-secret-key" in key for key in server.keys)
    assert cli("check", "-", "--workspace", "ship.recipe.json", input=OUTPUT).stdout.startswith("semantic")


@pytest.mark.parametrize("with_model", [False, True])
def test_the_command_line_answers_each_line_as_it_arrives(server, cli_path, ticket, with_model):
    server.answers = [ANSWER]
    command = [cli_path, "repair", "--log", "-", "--json", *["--base-url", server.url, "--model", "small"] * with_model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        lines = [
            json.dumps({"output": "[1,]"}),
            "{not json",
            json.dumps({"output": OUTPUT, "schema": ticket, "input": INPUT}),
        ]
        outcomes = []
        for line in lines:
            print(line, file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            outcomes.append((str(answer["id"]), answer["outcome"]))
        watchdog.cancel()
    assert outcomes == [("1", "repaired"), ("2", "error"), ("3", "review" if with_model else "failed")]
