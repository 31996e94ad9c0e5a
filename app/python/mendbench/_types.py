"""A Pydantic model, or any type that Pydantic validates, as a schema."""

from typing import Any

from ._schema_of import schema_of

# Pydantic puts these before the words of the user's validator.
_OWN_PREFIXES = ("Value error, ", "Assertion failed, ")


class TypedSchema:
    def __init__(self, annotation: Any) -> None:
        try:
            import pydantic
        except ImportError:
            raise TypeError(
                f"the schema {annotation!r} is no JSON Schema, and a type needs pydantic installed"
            ) from None
        self._annotation = annotation
        self._refusal = pydantic.ValidationError
        try:
            is_adapter = isinstance(annotation, pydantic.TypeAdapter)
            self._adapter: Any = annotation if is_adapter else pydantic.TypeAdapter(annotation)
            self.text = schema_of(self._adapter)
        except (pydantic.PydanticUserError, TypeError) as error:
            raise TypeError(
                f"the schema must be a dict, JSON text, a Path or a type that Pydantic knows; got {annotation!r}"
            ) from error

    def __reduce__(self) -> tuple[Any, ...]:
        return TypedSchema, (self._annotation,)

    def parse(self, output: str | bytes) -> Any:
        return self._adapter.validate_json(output)

    def objections(self, output: bytes) -> list[tuple[list[str], str]] | str:
        """The steps to each value that the type refuses, with the reason; or text, if a validator is itself at fault."""
        try:
            self.parse(output)
        except self._refusal as refusal:
            errors = refusal.errors(include_url=False, include_input=False)
            return [([str(step) for step in error["loc"]], _reason(error["msg"])) for error in errors]
        except Exception as error:  # noqa: BLE001 - the user's validator may raise anything
            return f"a validator raised {error!r}"
        return []


def _reason(message: str) -> str:
    for prefix in _OWN_PREFIXES:
        message = message.removeprefix(prefix)
    return message
