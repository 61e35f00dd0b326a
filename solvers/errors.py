"""Errors that are the input's fault, worded for the person who wrote it."""

from collections.abc import Iterable, Mapping
from typing import Any

_MOST_ERRORS = 5


class InputError(ValueError):
    """Names the field or cell, the cause and the fix."""


class TooLarge(InputError):
    """The input is past one of the limits."""


def quote(text: object) -> str:
    """A user's value, short enough for a message."""
    shown = repr(text)
    return shown if len(shown) <= 40 else shown[:37] + "..."


def describe(errors: Iterable[Mapping[str, Any]]) -> str:
    """One line for pydantic's list of errors. It never echoes a large or non-finite input."""
    sentences = list(dict.fromkeys(_sentence(error) for error in errors))
    rest = len(sentences) - _MOST_ERRORS
    return " ".join(sentences[:_MOST_ERRORS]) + (f" And {rest} more." if rest > 0 else "")


def _sentence(error: Mapping[str, Any]) -> str:
    path = "".join(
        f"[{part}]" if isinstance(part, int) else f".{part[:40]}"
        for part in error["loc"]
        # Labels in angle brackets name the branch of a union, not a field.
        if part != "body" and not str(part).startswith("<")
    ).lstrip(".")
    given = error.get("input")
    message = error["msg"].removeprefix("Value error, ").rstrip(".")
    if error["type"] == "extra_forbidden":
        message = "There is no such field; remove it or check its spelling"
    elif error["type"] != "value_error" and isinstance(given, str | int | float):
        message += f" (got {quote(given)})"
    sentence = f"{path}: {message}." if path else f"{message}."
    return sentence.encode(errors="replace").decode()
