"""The "Your code" page. A program runs in the browser, and only its recording comes here."""

import io
import zipfile
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import Base64Bytes, Field

from bellmanlab.app import sandboxed
from bellmanlab.app.assets import templates
from bellmanlab.app.routing import SolverRoute, json_response
from bellmanlab.app.space import Space
from bellmanlab.solvers.io.arrays import unpacking
from bellmanlab.solvers.io.transitions import outcomes_by_action
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.errors import InputError, TooLarge
from bellmanlab.solvers.runtime.limits import claim
from bellmanlab.solvers.runtime.schema import Description
from bellmanlab.solvers.watching import recorder
from bellmanlab.solvers.watching.learners.verdict import debug_learner
from bellmanlab.solvers.watching.planners.verdict import PLANNERS, debug_planner, problems_for
from bellmanlab.solvers.watching.recorder.recording import Recording

router = APIRouter(prefix="/code", include_in_schema=False, route_class=SolverRoute)

# With no origin it has no storage, and it may load nothing but the worker that it is handed.
SANDBOX_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; "
    "worker-src blob:; base-uri 'none'; form-action 'none'"
)
MOST_OUTCOMES = 500_000
TOO_LARGE = ["car-rental"]  # the presets that have more, listed to spare compiling them all
MOST_RECORDED_BYTES = 100_000_000
BYTES_PER_OUTCOME, BYTES_PER_RECORDED_BYTE = 200, 8


class Task(Description):
    run: Run  # for its world
    algorithm: str


class Values(Description):
    values: list[Annotated[float, Field(allow_inf_nan=True)]]  # sent as text, since JSON has no NaN


class Fault(Description):
    fault: Literal["endless", "crash", "shape"]
    detail: str
    line: int | None


class GoesOn(Description):
    goes_on: Literal[True]


class Evidence(Task):
    """A learner's recording, or a planner's answers."""

    parameters: dict[str, Any] = Field(default={})
    recording: Base64Bytes = b""
    answers: list[Values | Fault | GoesOn] = Field(default=[])


@router.get("/sandbox")
async def sandbox(request: Request) -> Response:
    headers = {"Content-Security-Policy": SANDBOX_POLICY}
    return templates.TemplateResponse(request, "sandbox.html", headers=headers)


@router.get("/modules.zip")
async def modules() -> Response:
    return Response(_modules(), media_type="application/zip", headers={"Cache-Control": "no-cache"})


@cache
def _modules() -> bytes:
    """The very files that Python uses here, under the same names."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("bellmanlab/__init__.py", "from .app.sandboxed.environment import watch")
        for package in (recorder, sandboxed):
            for path in Path(package.__path__[0]).glob("*.py"):
                archive.writestr(
                    f"{package.__name__.replace('.', '/')}/{path.name}", path.read_bytes()
                )
    return file.getvalue()


@router.post("/task")
def task(given: Task) -> Response:
    """What a program is run on."""
    mdp = given.run.compile()
    if (count := mdp.outcome_count) > MOST_OUTCOMES:
        raise TooLarge(
            f"This world has {count:,} outcomes, and this page takes {MOST_OUTCOMES:,}. "
            "Pick a smaller one, or use bl.watch in your own Python."
        )
    claim(BYTES_PER_OUTCOME * count)
    P = []
    for state in range(mdp.end):
        P.append({str(action): own for action, own in outcomes_by_action(mdp, state).items()})
    starts = list(zip(mdp.start_probability.tolist(), mdp.starts.tolist(), strict=True))
    return json_response(
        {
            "space": Space.of(mdp, given.run.backdrop),
            "world": {"P": P, "starts": starts, "gamma": mdp.gamma, "actions": mdp.space.actions},
            "problems": problems_for(given.algorithm) if given.algorithm in PLANNERS else None,
        }
    )


@router.post("/report")
def report(given: Evidence) -> Response:
    """The report of `bl.watch` or `bl.debug`, with the fragment of its link."""
    if given.answers:
        found = debug_planner([answer.model_dump() for answer in given.answers], given.algorithm)
    else:
        problem = given.run.model_dump(mode="json", include={"world", "mdp"}, exclude_none=True)
        names = list(map(str, given.run.space.actions))
        found = debug_learner(_recording(given), given.algorithm, given.parameters, problem, names)
    return json_response(found.to_dict() | {"link": found.link("")})


def _recording(given: Evidence) -> Recording:
    damaged = "The recording is damaged, or is of another world. Run the program again."
    with unpacking(given.recording, damaged) as size:
        if size > MOST_RECORDED_BYTES:
            raise TooLarge("The program made too many updates to check. Run fewer episodes.")
        claim(BYTES_PER_RECORDED_BYTE * size)
        recording = Recording.from_bytes(given.recording)
    if recording.allowed.shape != (given.run.space.size, len(given.run.space.actions)):
        raise InputError(damaged)
    return recording
