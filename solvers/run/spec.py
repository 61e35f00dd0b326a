"""The description of a run. With it, every number of the run follows."""

from functools import partial
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from bellmanlab.solvers.algorithms.clock import NEVER, Moment
from bellmanlab.solvers.algorithms.dp.exact import Exact
from bellmanlab.solvers.algorithms.learning.core.experience import Episode
from bellmanlab.solvers.algorithms.registry import AnyAlgorithm
from bellmanlab.solvers.exact.sharing import shared_model
from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.problem import Backdrop
from bellmanlab.solvers.mdp.state_space import StateSpace
from bellmanlab.solvers.mdp.table import Table
from bellmanlab.solvers.problems.gridworld.compile import compile_world
from bellmanlab.solvers.problems.gridworld.spec import World
from bellmanlab.solvers.problems.presets import preset_world
from bellmanlab.solvers.problems.registry import RULE_PRESETS, AnyProblem
from bellmanlab.solvers.runtime.errors import InputError, describe
from bellmanlab.solvers.runtime.schema import Description, Seed

from .report import STANDARD_TABLES, TableName


def _look_up_preset(world: Any) -> Any:
    if isinstance(world, list):
        raise InputError('Put the rows in an object: {"map": [...]}.')
    if isinstance(world, dict) and "preset" in world:
        changes = {field: value for field, value in world.items() if field != "preset"}
        return preset_world(str(world["preset"])).model_dump() | changes
    return preset_world(world) if isinstance(world, str) else world


WorldOrPreset = Annotated[
    World, BeforeValidator(_look_up_preset, json_schema_input_type=World | str)
]


def as_world(backdrop: Backdrop) -> World:
    return World.model_validate(backdrop.model_dump(include={"map", "tiles"}))


class _HasProblem(Description):
    @model_validator(mode="before")
    @classmethod
    def _move_rule_preset(cls, given: Any) -> Any:
        """Any preset may be given as `world`, though only a gridworld stays there."""
        world = given.get("world") if isinstance(given, dict) and not given.get("mdp") else None
        if isinstance(world, str) and world in RULE_PRESETS:
            world = {"preset": world}
        has_rules = isinstance(world, dict) and str(world.get("preset")) in RULE_PRESETS
        return given | {"world": None, "mdp": world} if has_rules else given

    @field_validator("mdp", check_fields=False)
    @classmethod
    def _check_drawing(cls, mdp: Any) -> Any:
        """A table's map is drawn as a gridworld, so it must be one."""
        if isinstance(mdp, Table) and mdp.drawn_on:
            try:
                as_world(mdp.drawn_on)
            except ValidationError as error:
                raise InputError(f"In `drawn_on`: {describe(error.errors())}") from None
        return mdp


class Edit(_HasProblem):
    """From a moment on, the run goes on with what it has learned under other rules."""

    at: Moment
    world: WorldOrPreset | None = None
    mdp: AnyProblem | None = None
    algorithm: AnyAlgorithm | None = None


class Drive(Description):
    """An action that the user chose for the agent."""

    step: int = Field(ge=0, le=NEVER, description="The environment step, counted from 0.")
    action: str | int


_EXAMPLES: list[Any] = [
    {"world": "russell-norvig", "algorithm": {"name": "value_iteration"}},
    {"world": {"map": ["S..", ".#G"], "gamma": 0.9}, "include": ["values", "policy"]},
    {"world": "cliff", "algorithm": {"name": "q_learning", "episodes": 200}, "seed": 1},
]


class Run(_HasProblem):
    model_config = ConfigDict(json_schema_extra={"examples": _EXAMPLES}, ser_json_inf_nan="strings")
    misplaced: ClassVar = dict.fromkeys(World.model_fields, "into `world`") | {
        "gamma": "into `world` or `mdp`",
        "transitions": "into `mdp`",
    }

    world: WorldOrPreset | None = Field(default=None, description="A world, or a preset's name.")
    mdp: AnyProblem | None = Field(default=None, description="Any finite MDP, in place of a world.")
    algorithm: AnyAlgorithm = Exact()
    seed: Seed = 0
    include: list[TableName] = Field(
        default=list(STANDARD_TABLES), max_length=100, description="The tables to return."
    )
    edits: list[Edit] = Field(default=[], max_length=200)
    drive: list[Drive] = Field(default=[], max_length=100_000)
    experience: list[Episode] = Field(
        default=[],
        description="Episodes for a learner to learn from in place of its own. Each is a list of "
        "[state, action, reward, next state], with `terminated` as an optional fifth.",
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.world is None) == (self.mdp is None):
            raise InputError("A run needs either `world` or `mdp`, and not both.")
        if self.drive and not self.algorithm.about.drivable:
            raise InputError(f"drive: {self.algorithm.name} chooses its own actions. Remove it.")
        if self.experience and not getattr(self.algorithm, "takes_experience", False):
            title = self.algorithm.about.title
            raise InputError(f"experience: {title} does not learn from episodes. Try Q-learning.")
        if self.experience and (self.drive or any(edit.world or edit.mdp for edit in self.edits)):
            raise InputError(
                "experience: Given episodes leave nothing to drive, or to edit in the world."
            )
        for number, edit in enumerate(self.edits):
            if edit.algorithm and edit.algorithm.name != self.algorithm.name:
                raise InputError(f"edits[{number}]: An edit must keep the algorithm's name.")
            if edit.world and not (
                self.world
                and edit.world.space.shape == self.world.space.shape
                and edit.world.actions == self.world.actions
            ):
                raise InputError(
                    f"edits[{number}]: An edit must keep the map's size and actions, and its "
                    "number of items."
                )
            if edit.mdp and not (self.mdp and edit.mdp.space == self.mdp.space):
                raise InputError(f"edits[{number}]: An edit must keep the states and actions.")
        return self

    @property
    def space(self) -> StateSpace:
        problem = self.mdp or self.world
        assert problem is not None
        return problem.space

    @property
    def backdrop(self) -> Backdrop | None:
        return self.mdp.backdrop if self.mdp else None

    def compile(self) -> MDP:
        """The MDP that the run begins on."""
        if self.mdp is not None:
            return self.mdp.compile()
        assert self.world is not None
        return shared_model(self.world, self.space, partial(compile_world, self.world))

    def forced_actions(self, mdp: MDP) -> dict[int, int]:
        """`drive`, as the position of the action at each step."""
        try:
            return {forced.step: mdp.space.locate_action(forced.action) for forced in self.drive}
        except InputError as error:
            raise InputError(f"drive: {error}") from None
