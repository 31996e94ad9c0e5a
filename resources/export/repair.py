"""A bounded repair loop, exported from Mendbench. Needs: pip install jsonschema

It runs the chosen prompt, schema and ceiling. It leaves out these parts of the workbench:
- local mending, apart from removing a Markdown fence;
- the faithfulness check, so a reply that rewrites a good value is accepted;
- business rules, duplicate-key detection, and schemas in other files;
- focused splicing: such a prompt asks for the whole output;
- questions and asking again: the prompt `concise` stands in for those;
- retries after a rate limit or an outage, and the server's JSON mode.
Errors are in jsonschema's words, so measure again before you rely on the same rates.
"""

import json
import os
import re
import urllib.request
from typing import Any

import jsonschema

URL = ""
KEY_VARIABLE = ""
ANTHROPIC = False
SETTINGS = "{}"
CEILING = 2
SCHEMA = "{}"
DIALECT = ""
PROMPT = ""


def repair(output: str, input: str = "") -> Any:
    """Return the parsed value, or raise ValueError after CEILING repair calls."""
    history: list[dict[str, Any]] = []
    reply = output
    while True:
        value, layer, problems = _validate(reply)
        if not problems:
            return value
        # An empty reply or a refusal has lost the data, so the output before it is sent again.
        output = reply if re.search(r"[{\[]", reply) else output
        _, layer, problems = _validate(output)
        error = "\n".join(f"{layer}: {problem['message']}" for problem in problems[:20])
        if len(history) == CEILING:
            raise ValueError(f"failed after {CEILING} retries: {error}")
        failure = {"output": output, "error": error, "brief_error": error.split("\n")[0], "layer": layer}
        values = {**failure, "problems": problems, "schema": SCHEMA, "attempt": len(history) + 1, "history": history}
        values["input"] = input
        parts = re.fullmatch(r"\s*{{#\s*system\s*}}(.*?){{/\s*system\s*}}(.*)", PROMPT, flags=re.DOTALL)
        system, user = (parts[1].strip(), parts[2].strip()) if parts else ("", PROMPT)
        reply = _ask(_render(system, values), _render(user, values))
        history.append(failure)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not JSON")


def _validate(output: str) -> tuple[Any, str, list[dict[str, Any]]]:
    try:
        value = json.loads(re.sub(r"^\s*```\w*|```\s*$", "", output), parse_constant=_refuse)
    except ValueError as error:
        return None, "syntax", [{"message": str(error)}]
    kind = jsonschema.validators.validator_for({"$schema": DIALECT}, default=jsonschema.Draft202012Validator)
    errors = list(kind(json.loads(SCHEMA), format_checker=jsonschema.FormatChecker()).iter_errors(value))
    shape = [error for error in errors if error.validator in ("required", "additionalProperties")]
    problems = []
    for fault in shape or errors:
        path = "".join(f"/{step}" for step in fault.absolute_path)
        message = f"{path or 'the output'}: {fault.message}"
        problems.append(
            {"path": path, "message": message, "found": json.dumps(fault.instance), "rule": fault.validator}
        )
    return value, "shape" if shape else "semantic", problems


def _render(template: str, values: dict[str, Any]) -> str:
    def fill(tag: re.Match[str]) -> str:
        if not tag["section"]:
            return str(values.get(tag["name"], ""))
        items = values.get(tag["section"]) or []
        if tag["sign"] == "^":
            return "" if items else _render(tag["body"], values)
        return "".join(_render(tag["body"], values | item) for item in (items if isinstance(items, list) else [{}]))

    section = r"{{(?P<sign>[#^])\s*(?P<section>\w+)\s*}}(?P<body>.*?){{/\s*(?P=section)\s*}}"
    variable = r"{{(?P<raw>{)?&?\s*(?P<name>\w+)\s*}}(?(raw)})"
    return re.sub(section + "|{{!.*?}}|" + variable, fill, template, flags=re.DOTALL)


def _ask(system: str, prompt: str) -> str:
    with_keys = re.sub(r'"\$\{(\w+)\}"', lambda name: json.dumps(os.environ[name[1]]), SETTINGS)
    settings = {name: value for name, value in json.loads(with_keys).items() if value is not None}
    messages = [{"role": "user", "content": prompt}]
    if system and ANTHROPIC:
        settings["system"] = system
    elif system:
        messages.insert(0, {"role": "system", "content": system})
    body = json.dumps(settings | {"messages": messages})
    request = urllib.request.Request(URL, body.encode(), {"Content-Type": "application/json"})
    if ANTHROPIC:
        request.add_header("anthropic-version", "2023-06-01")
    if key := os.environ.get(KEY_VARIABLE):
        request.add_unredirected_header(*(("x-api-key", key) if ANTHROPIC else ("Authorization", f"Bearer {key}")))
    is_local = re.match(r"https?://(localhost|127\.[\d.]+|\[::1\])[:/]", URL)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if is_local else None))
    with opener.open(request, timeout=300) as response:
        reply = json.load(response)
    if ANTHROPIC:
        return "".join(block["text"] for block in reply["content"] if block["type"] == "text")
    return str(reply["choices"][0]["message"]["content"] or "")
