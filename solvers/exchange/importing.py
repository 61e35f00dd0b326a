"""The one reader of users' files: maps in any supported form, worlds, runs and MDPs."""

import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field
from pydantic_core import from_json

from solvers.errors import InputError
from solvers.exchange.legend import MEANINGS, Legend, Source, interpret
from solvers.exchange.sketch import read_sketch
from solvers.exchange.text import decode
from solvers.run import Run
from solvers.table import Table, compile_table
from solvers.world import World

_JSON_START = re.compile(r"""^[ \t]*(?:\w+[ ]*=[ ]*)?(\{)\s*+["'“}\d/]""", re.M)


class Imported(BaseModel):
    world: World | None = Field(description="Null only for a tabular MDP.")
    run: Run | None = Field(description="Given if the file holds a run or an MDP.")
    format: Literal["world", "run", "mdp"] | Source
    notes: list[str] = Field(description="What was assumed.")

    def to_json(self) -> bytes:
        """Without the defaults that the file left out, so that JSON comes back as written."""
        return self.model_dump_json(exclude_unset=True).encode()


def parse_json(data: bytes) -> Any:
    try:
        return from_json(data)
    except ValueError as error:
        raise InputError(f"This is not valid JSON: {error}.") from None


def find_json(text: str, parse: Callable[[bytes], Any] = parse_json) -> dict[str, Any] | None:
    """The JSON object that the text holds, perhaps below a title."""
    if not (found := _JSON_START.search(text[:1000].replace("\r", "\n"))):
        return None
    text = text[found.start(1) :].rstrip().rstrip("`")
    if found[0].endswith("“"):  # A word processor has curled the quotes.
        text = text.replace("“", '"').replace("”", '"')
    document: dict[str, Any] = parse(text.encode())
    return document


def read_file(
    data: bytes, legend: Legend | None = None, parse: Callable[[bytes], Any] = parse_json
) -> Imported:
    """A server passes its own `parse`, which counts the memory that JSON takes."""
    text, legend = decode(data), legend or {}
    if (document := find_json(text, parse)) is not None:
        return _read_document(document)
    world, source, notes = interpret(read_sketch(text, {*MEANINGS, *legend}), legend)
    return Imported(world=world, run=None, format=source, notes=notes)


def _read_document(document: dict[str, Any]) -> Imported:
    if document.keys() & {"world", "mdp"}:
        run = Run.model_validate(document)
    elif "transitions" in document:
        run = Run(mdp=Table.model_validate(document))
    elif "0" in document:
        run = Run(mdp=Table.model_validate({"transitions": document}))
    else:
        return Imported(world=World.model_validate(document), run=None, format="world", notes=[])
    if run.mdp is None:
        return Imported(world=run.world, run=run, format="run", notes=[])
    compile_table(run.mdp)
    notes = [f"The file gives no discount, so gamma is {run.mdp.gamma}."]
    given = "gamma" in run.mdp.model_fields_set
    return Imported(world=None, run=run, format="mdp", notes=[] if given else notes)
