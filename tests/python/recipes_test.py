"""Stored recipes, rules, and Pydantic models as schemas."""

import json
import os
import sys
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Literal

import mendbench
import pytest
from pydantic import AwareDatetime, BaseModel, Field, field_validator, model_validator

RULE = {"place": "/total", "expression": "value > 0", "message": "a total is positive"}


class Line(BaseModel):
    price: float = Field(alias="unitPrice")

    @field_validator("price")
    @classmethod
    def is_positive(cls, price):
        if price == 13:
            raise KeyError("a bug in the validator")
        if price <= 0:
            raise ValueError("a price is positive")
        return price


class Order(BaseModel):
    placed: datetime
    lines: list[Line] = []
    state: Literal["open", "paid"] = "open"
    due: date | None = None
    opens: time | None = None
    paid: AwareDatetime | None = None

    @model_validator(mode="after")
    def is_paid_at_some_time(self):
        if self.state == "paid" and not self.paid:
            raise ValueError("a paid order says when")
        return self


def never(messages):
    raise AssertionError("the model was called")


@pytest.mark.parametrize("placed", ["2026-03-01T10:00:00", "2026-03-01 10:00", "2026-03-01", 1772359200])
def test_what_pydantic_accepts_is_not_repaired(placed):
    output = json.dumps({"placed": placed, "opens": "09:30", "lines": [{"unitPrice": "2.5"}]})
    result = mendbench.repair(output, Order, model=never)
    assert (result.outcome, result.value) == ("valid", Order.model_validate_json(output))
    assert mendbench.repair(f"```json\n{output}\n```", Order, model=never).value == result.value


def test_only_what_pydantic_refuses_is_a_problem():
    output = '{"placed": "2026-03-01", "state": "sent", "paid": "2026-03-01T10:00:00", "lines": [{"unitPrice": -1}]}'
    assert [problem.pointer for problem in mendbench.check(output, Order).problems] == [
        "/state",
        "/paid",
        "/lines/0/unitPrice",
    ]
    whole = mendbench.check('{"placed": "2026-03-01", "state": "paid"}', Order)
    assert str(whole) == "semantic: the output breaks a rule: a paid order says when"
    assert mendbench.check('{"lines": []}', Order).verdict == "shape"
    assert mendbench.check('{"placed": "2026-03-01", "placed": "2026-03-02"}', Order).verdict == "shape"


def test_a_validators_message_is_asked_about():
    prompts = []

    def ask(messages, schema):
        prompts.append(str(messages))
        return json.dumps({name: 4 for name in schema["properties"]})

    output = '{"placed": "March 1, 2026 10:00", "paid": 1772359200, "lines": [{"unitPrice": -4}]}'
    result = mendbench.repair(output, Order, input="One item at 4", model=ask, accept="usable")
    assert (result.value.placed, result.value.lines[0].price) == (datetime(2026, 3, 1, 10), 4)
    assert len(prompts) == 1 and "a price is positive" in prompts[0] and "paid" not in prompts[0]


def test_money_is_mended_for_a_decimal():
    assert mendbench.repair('["$1,200.50", "0.10"]', list[Decimal]).value == [Decimal("1200.50"), Decimal("0.10")]


def test_what_a_validator_refused_is_not_valid_in_the_log(cli):
    for price in (-1, 1):
        mendbench.repair(json.dumps({"unitPrice": price}), Line, log="log.jsonl")
    refused, passed = map(json.loads, cli("check", "--log", "log.jsonl", "--json").stdout.splitlines())
    assert (refused["verdict"], refused["problems"][0]["pointer"], passed["verdict"]) == (
        "semantic",
        "/unitPrice",
        "valid",
    )


def test_a_faulty_validator_is_an_error():
    result = mendbench.repair('[{"unitPrice": 13}]', list[Line], model=never)
    assert result.outcome == "error" and "a bug in the validator" in result.error


def workspace(**recipe):
    Path("w.mendbench.json").write_text(json.dumps({"mendbench_workspace": 2, "recipe": {"schema": "{}", **recipe}}))
    return "w.mendbench.json"


def test_a_stored_recipe_brings_its_rules_and_fixes():
    fixes = [{"place": "/kind", "from": "urgent", "to": "bug"}]
    recipe = mendbench.Recipe.load(
        workspace(schema={"properties": {"kind": {"enum": ["bug"]}}}, rules=[RULE], fixes=fixes)
    )
    assert recipe.repair('{"kind": "urgent", "total": 1}').value["kind"] == "bug"
    assert "a total is positive" in recipe.repair('{"total": -1}').error
    assert isinstance(mendbench.Recipe.load(workspace(), Line).repair('{"unitPrice": 1}').value, Line)


def test_rules_are_never_skipped(monkeypatch):
    with pytest.raises(ValueError, match="rule 1 is at fault"):
        mendbench.Recipe(rules=[{"expression": "value >"}])
    monkeypatch.setenv("MENDBENCH_RULES", "no-such-program")
    with pytest.raises(RuntimeError, match="need the program mendbench-rules"):
        mendbench.Recipe.load(workspace(rules=[RULE]))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_runs_rules_by_itself():
    recipe = mendbench.Recipe(rules=[RULE])
    child = os.fork()
    total = 1 if child else -1
    verdicts = {recipe.check(json.dumps({"total": total})).verdict for _ in range(300)}
    if not child:
        os._exit(verdicts != {"semantic"})
    assert (verdicts, os.waitpid(child, 0)[1]) == ({"valid"}, 0)


def test_the_first_workspace_format_loads_and_damage_is_named():
    recipe = mendbench.Recipe.load(Path(__file__).parents[1] / "store/samples/workspace-1.json")
    assert recipe.check("{}").verdict == "shape"
    for text, cause in (("{", "damaged"), ("{}", "not that kind"), ('{"mendbench_workspace": 99}', "newer")):
        Path("w.json").write_text(text)
        with pytest.raises(ValueError, match=f"w.json: .*{cause}"):
            mendbench.Recipe.load("w.json")


def test_a_schemas_references_are_found_beside_its_file():
    Path("schemas").mkdir()
    Path("schemas/main.yaml").write_text("$ref: part.json\n")
    Path("schemas/part.json").write_text('{"required": ["a"]}')
    assert mendbench.check("{}", Path("schemas/main.yaml")).verdict == "shape"
    stored = {"mendbench_workspace": 2, "schema_file": "schemas/main.yaml", "recipe": {"schema": {"$ref": "part.json"}}}
    Path("w.json").write_text(json.dumps(stored))
    assert mendbench.Recipe.load("w.json").check("{}").verdict == "shape"


MODELS = """
from datetime import datetime
from pydantic import BaseModel
from .kinds import Kind
print("noise")
open("ran", "w").close()
class Ticket(BaseModel):
    kind: Kind
    at: datetime
"""


@pytest.fixture
def package(monkeypatch):
    monkeypatch.setenv("MENDBENCH_PYTHON", sys.executable)
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    Path("shop").mkdir()
    Path("shop/__init__.py").touch()
    Path("shop/kinds.py").write_text("from typing import Literal\nKind = Literal['bug']")
    Path("shop/models.py").write_text(MODELS)


def test_the_command_line_takes_a_type_from_code(cli, package):
    output = '{"kind": "other", "at": "2026-03-01T10:00:00"}'
    printed = cli("check", "-", "--schema", "shop/models.py:Ticket", input=output).stdout
    assert printed.startswith("semantic: /kind") and printed.count("\n") == 1
    assert "shop/models.py:Ticket" in cli("check", "-", "--schema", "shop/models.py").stderr
    assert "no attribute 'Tiket'" in cli("check", "-", "--schema", "shop/models.py:Tiket").stderr
    Path("zod.txt").write_text("const Ticket = z.object({a: z.string()});")
    assert "z.toJSONSchema(Ticket)" in cli("check", "-", "--schema", "zod.txt").stderr


def test_a_workspace_runs_no_python_until_it_is_trusted(cli, package):
    stored = {"mendbench_workspace": 2, "schema_file": "shop/models.py:Ticket", "recipe": {"schema": "{}"}}
    Path("w.json").write_text(json.dumps(stored))
    assert "--trust" in cli("check", "-", "--workspace", "w.json", input="{}").stderr
    assert mendbench.Recipe.load("w.json").check("{}")
    assert not Path("ran").exists()
    cli("check", "-", "--workspace", "w.json", "--trust", input="{}")
    assert Path("ran").exists()
