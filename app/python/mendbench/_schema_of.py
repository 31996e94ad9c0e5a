"""The JSON Schema of a Python type.

The window and the command line run this file by itself, as `python -c SOURCE FILE NAME`, so it imports nothing of the
package.
"""

import importlib
import importlib.util
import json
import os
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any


def schema_of(adapter: Any) -> str:
    """A `pydantic.TypeAdapter`'s schema. A time needs a zone only if its type does, and a decimal must be digits."""
    from pydantic.json_schema import GenerateJsonSchema

    def with_any_zone(schema: Any, written: dict[str, Any]) -> dict[str, Any]:
        if schema.get("tz_constraint") in (None, "naive") and "format" in written:
            written["format"] = "iso-" + written["format"]
        return written

    class Generator(GenerateJsonSchema):
        def datetime_schema(self, schema: Any) -> dict[str, Any]:
            return with_any_zone(schema, super().datetime_schema(schema))

        def decimal_schema(self, schema: Any) -> dict[str, Any]:
            written = super().decimal_schema(schema)
            if "anyOf" not in written:
                return written
            keywords = {key: value for option in written.pop("anyOf") for key, value in option.items()}
            return {**written, "pattern": "^-?[0-9]+([.][0-9]+)?$", **keywords, "type": ["number", "string"]}

        def time_schema(self, schema: Any) -> dict[str, Any]:
            return with_any_zone(schema, super().time_schema(schema))

    return json.dumps(adapter.json_schema(schema_generator=Generator), indent=2, ensure_ascii=False) + "\n"


def _load(file: Path) -> ModuleType:
    """Imports a file as its own program would, so that what it imports in turn is found."""
    root = file.parent
    while (root / "__init__.py").exists() and root != root.parent:
        root = root.parent
    sys.path.insert(0, str(root))
    if root != file.parent:
        return importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__"))
    # The file's own name may be taken, as "types" is.
    name = file.stem if file.stem not in sys.modules else "_" + file.stem
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _print_schema(file: str, name: str) -> None:
    # Whatever the user's code prints must not mix with the schema.
    with open(os.dup(1), "w", encoding="utf-8") as out:
        os.dup2(2, 1)
        # A buffered print would come out after an error, whose last line is the one shown.
        sys.stdout = sys.stderr
        from pydantic import TypeAdapter

        annotation: Any = reduce(getattr, name.split("."), _load(Path(file)))
        out.write(schema_of(TypeAdapter(annotation)))


if __name__ == "__main__":
    try:
        _print_schema(*sys.argv[1:3])
    except Exception as error:  # noqa: BLE001 - the user's code may raise anything
        sys.exit("\n" + " ".join(f"{type(error).__name__}: {error}".split())[:400])
