"""Solving a run, and asking why a cell has its value."""

from typing import Any, Self

from fastapi import Response
from pydantic import ConfigDict, Field, model_validator

from bellmanlab.app.routing import json_response, solver_router
from bellmanlab.solvers.algorithms.clock import END, Moment
from bellmanlab.solvers.debugger.explain import Inspection, inspect
from bellmanlab.solvers.debugger.timeline import Timeline
from bellmanlab.solvers.mdp.state_space import Label, StateSpace
from bellmanlab.solvers.run.report import Result
from bellmanlab.solvers.run.solve import solve
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.run.thresholds import ThresholdRequest, ThresholdResult, thresholds
from bellmanlab.solvers.runtime.errors import InputError
from bellmanlab.solvers.runtime.pacing import with_overtime
from bellmanlab.solvers.runtime.schema import Description

router = solver_router("Runs")

BINARY = "application/octet-stream"
_EXAMPLE: dict[str, Any] = {
    "run": {"world": "russell-norvig", "algorithm": {"name": "value_iteration"}},
    "at": {"unit": "iteration", "count": 3},
    "cell": [0, 2],
}


class RunToMoment(Run):
    at: Moment = Field(default=END, description="Where to stop; by default the end of the run.")


class ExplainRequest(Description):
    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    run: Run
    at: Moment = Field(default=END, description="By default, the end of the run.")
    cell: tuple[int, int] | None = Field(default=None, description="[row, column]")
    state: Label | list[Label] | None = Field(
        default=None, description="In place of `cell`: a number, a name, or a label on each axis."
    )
    action: Label | None = Field(
        default=None, description="For a Q value: a position in `actions`, or a name as text."
    )

    @model_validator(mode="after")
    def _check_place(self) -> Self:
        if (self.cell is None) == (self.state is None):
            raise InputError("Give either `cell` or `state`.")
        return self

    def locate(self, space: StateSpace) -> tuple[int, int | None]:
        """The state's number and the action's position."""
        if self.cell and not space.on_grid:
            raise InputError("cell: This problem has no cells. Give `state` instead.")
        try:
            state = space.locate_cell(self.cell) if self.cell else space.locate(self.state)
        except InputError as error:
            raise InputError(f"{'cell' if self.cell else 'state'}: {error}") from None
        action = self.action
        return state, space.locate_action(action) if isinstance(action, str) else action


@router.post("/api/solve", response_model=Result)
def solve_run(run: RunToMoment) -> Response:
    """Run an algorithm to its end, or to `at`. The same run always gives the same numbers."""
    with with_overtime():
        return json_response(solve(run, run.at).to_json())


@router.post("/api/solve/binary", responses={200: {"content": {BINARY: {}}}})
def solve_run_in_binary(run: RunToMoment) -> Response:
    """The same reply as raw arrays, which for a large map is far quicker to write and to read."""
    with with_overtime():
        return Response(solve(run, run.at).to_binary(), media_type=BINARY)


@router.post("/api/explain", response_model=Inspection)
def explain_cell(request: ExplainRequest) -> Response:
    """The arithmetic of the update that gave a cell its value, and the value's history."""
    timeline = Timeline(request.run)
    state, action = request.locate(timeline.process.mdp.space)
    timeline.seek(request.at)
    return json_response(inspect(timeline, state, action))


@router.post("/api/thresholds", response_model=ThresholdResult)
def find_policy_changes(request: ThresholdRequest) -> Response:
    """The values of one parameter at which the optimal policy changes, and the policies between."""
    return json_response(thresholds(request))
