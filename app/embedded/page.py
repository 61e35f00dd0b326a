"""The debugger as one HTML document, which holds its script, styles, fonts and data."""

import gzip
from base64 import b64encode
from typing import Any

from pydantic import ConfigDict, Field

from bellmanlab.app.assets import HOME, templates
from bellmanlab.app.routing import to_json
from bellmanlab.app.space import Space
from bellmanlab.solvers.algorithms.clock import END, Moment
from bellmanlab.solvers.algorithms.registry import describe_algorithms
from bellmanlab.solvers.debugger.recording import record
from bellmanlab.solvers.problems.catalogue import all_presets
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.errors import TooLarge
from bellmanlab.solvers.runtime.schema import Description

BUILT = HOME / "static" / "dist" / "embedded"
LARGEST_MB = 20


class PageRequest(Description):
    model_config = ConfigDict(json_schema_extra={"examples": [{"run": {"world": "small-grid"}}]})

    run: Run
    title: str = Field(default="", max_length=200, description="The page's heading.")


def embedded_page(run: Run, title: str = "", **extras: Any) -> str:
    """`extras` are the other fields of `Opening`, in static/pages/embedded/opening.ts."""
    entry = next(each for each in describe_algorithms() if each.name == run.algorithm.name)
    opening = to_json({"run": run, "entry": entry, "title": title, **extras})
    return templates.get_template("embedded.html").render(
        title=title or entry.title,
        opening=b64encode(gzip.compress(opening, 6, mtime=0)).decode(),
        script=(BUILT / "page.js").read_text("utf-8"),
        style=(BUILT / "page.css").read_text("utf-8"),
    )


def saved_page(run: Run, title: str = "", end: Moment = END) -> bytes:
    space = Space.of(run.compile(), run.backdrop)
    name = getattr(run.mdp, "preset", None)
    titles = (each.title for each in all_presets() if each.name == name or each.world == run.world)
    title = title or next(titles, "")
    page = embedded_page(run, title, recording=record(run, end) | {"space": space}).encode()
    if len(page) > LARGEST_MB * 10**6:
        raise TooLarge(
            f"This page would take {len(page) / 10**6:,.0f} MB, and the limit is {LARGEST_MB} MB. "
            "Use a smaller problem, or save a picture or a table of this run."
        )
    return page
