"""The world format: a map, its tiles and the rules of moving."""

from operator import not_
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, field_validator, model_validator

from bellmanlab.solvers.mdp.state_space import Axis, StateSpace
from bellmanlab.solvers.runtime.arrays import Indices
from bellmanlab.solvers.runtime.errors import InputError, TooLarge, quote
from bellmanlab.solvers.runtime.lazy import cached_property
from bellmanlab.solvers.runtime.limits import LIMITS
from bellmanlab.solvers.runtime.schema import Description, Probability, Reward

Action = Literal[
    "up", "right", "down", "left", "up_right", "down_right", "down_left", "up_left", "stay"
]
DIRECTIONS: dict[Action, tuple[int, int]] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up_right": (-1, 1),
    "down_right": (1, 1),
    "down_left": (1, -1),
    "up_left": (-1, -1),
    "stay": (0, 0),
}

USUAL_ACTIONS: list[Action] = ["up", "right", "down", "left"]
# As Gymnasium's FrozenLake numbers them, so that a policy carries over in both directions.
LAKE_ACTIONS: list[Action] = ["left", "down", "right", "up"]

Offset = Annotated[int, Field(ge=-1024, le=1024)]
KeyName = Annotated[str, Field(min_length=1, max_length=100)]
Row = Annotated[
    Annotated[str, Tag("<text>")] | Annotated[list[str], Tag("<names>")],
    Discriminator(lambda row: "<names>" if isinstance(row, list) else "<text>"),
]


class Tile(Description):
    wall: bool = Field(default=False, description="Blocks moves.")
    start: bool = Field(default=False, description="Episodes may begin here.")
    terminal: bool = Field(default=False, description="Ends the episode.")
    reward: Reward | None = Field(default=None, description="Replaces `step_reward`.")
    jump: tuple[int, int] | None = Field(default=None, description="The cell it sends to.")
    wind: tuple[Offset, Offset] | None = Field(
        default=None, description="Rows and columns added to a move from this tile."
    )
    slip: Probability | None = Field(
        default=None, description="Replaces the world's, for moves from this tile."
    )
    # Written only where set, so that a world without items reads as one stored before them does.
    key: KeyName | None = Field(
        default=None, exclude_if=not_, description="Picked up when a move ends here."
    )
    door: KeyName | None = Field(
        default=None, exclude_if=not_, description="A wall, until a key of this name is held."
    )
    once: bool = Field(
        default=False,
        exclude_if=not_,
        description="Pays its reward once in an episode, and then is plain floor.",
    )

    @property
    def roles(self) -> list[str]:
        return [role for role in ("wall", "start", "terminal", "jump") if getattr(self, role)]

    @property
    def is_item(self) -> bool:
        return bool(self.key or self.once)


class Item(NamedTuple):
    cell: int  # counted row by row
    tile: Tile


BUILT_IN_TILES = {
    ".": Tile(),
    "#": Tile(wall=True),
    "S": Tile(start=True),
    "G": Tile(terminal=True, reward=1),
}


class World(Description):
    """A gridworld. Cells are [row, column], from 0 at the top left."""

    map: list[Row] = Field(
        min_length=1,
        description="Rows of equal length: a character a cell, or a list of tile names.",
    )
    tiles: dict[str, Tile] = Field(
        default={},
        description="Tiles by name, laid over the built-in `.` floor, `#` wall, `S` start and "
        "`G` goal.",
    )
    gamma: Probability = Field(default=0.9, description="The discount.")
    step_reward: Reward = Field(default=0, description="Paid by tiles with no reward of their own.")
    bump_reward: Reward | None = Field(
        default=None, description="If set, replaces the reward of a blocked move."
    )
    timing: Literal["enter", "leave"] = Field(
        default="enter", description="When a tile's reward, ending and jump take effect."
    )
    slip: Probability = Field(default=0, description="Chance that a move is not the intended one.")
    slip_to: Literal["sides", "others"] = Field(
        default="sides", description="A slip goes at a right angle, or to any other action."
    )
    actions: list[Action] = Field(default=USUAL_ACTIONS, min_length=1)

    @field_validator("map", mode="before")
    @classmethod
    def _refuse_huge(cls, rows: Any) -> Any:
        if isinstance(rows, list):
            cells = sum(len(row) or 1 if isinstance(row, (str, list)) else 1 for row in rows)
            if cells > LIMITS.max_cells:
                raise TooLarge(f"It has {cells:,} cells; the limit is {LIMITS.max_cells:,}.")
        return rows

    @field_validator("map")
    @classmethod
    def _require_rectangle(cls, rows: list[Row]) -> list[Row]:
        if not rows[0]:
            raise InputError("Row 0 is empty; a row needs at least one cell.")
        for number, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise InputError(
                    f"Row {number} has {len(row)} cells, but row 0 has {len(rows[0])}. "
                    "Make all rows the same length."
                )
        return rows

    @field_validator("tiles")
    @classmethod
    def _lay_over_built_in(cls, tiles: dict[str, Tile]) -> dict[str, Tile]:
        merged = tiles | {
            name: BUILT_IN_TILES[name].model_copy(update=tiles[name].model_dump(exclude_unset=True))
            for name in tiles.keys() & BUILT_IN_TILES
        }
        for name, tile in merged.items():
            if len(tile.roles) > 1:
                first, second = tile.roles[:2]
                raise InputError(
                    f"Tile {quote(name)} is both {first} and {second}; it can be only one of them."
                )
            if tile.is_item and (tile.wall or tile.terminal or tile.jump):
                raise InputError(
                    f"Tile {quote(name)} is a {tile.roles[0]}, so it cannot hold a key or pay once."
                )
            if tile.door and (tile.wall or tile.start):
                raise InputError(f"Tile {quote(name)} cannot be both {tile.roles[0]} and door.")
        return merged

    @field_validator("actions")
    @classmethod
    def _require_distinct(cls, actions: list[Action]) -> list[Action]:
        if len(set(actions)) < len(actions):
            raise InputError("An action is listed twice; list each once.")
        return actions

    @model_validator(mode="after")
    def _check_cells(self) -> Self:
        tiles, index = self.legend
        if all(tile.wall or tile.door for tile in tiles.values()):
            raise InputError("Every cell of the map is a wall. Leave at least one open.")
        by_number = list(tiles.values())
        count = len(self._item_cells)
        most = (LIMITS.max_cells // index.size).bit_length() - 1
        if count > most:
            raise TooLarge(
                f"It has {count:,} items (keys, and tiles that pay once), and each doubles the "
                f"states. A map of {index.size:,} cells can have {most}, which keeps it within "
                f"the limit of {LIMITS.max_cells:,} states."
            )
        for number, (name, tile) in enumerate(tiles.items()):
            if tile.jump is None:
                continue
            row, column = tile.jump
            if not (0 <= row < index.shape[0] and 0 <= column < index.shape[1]):
                fault = "outside the map"
            elif roles := set(by_number[index[row, column]].roles) - {"start"}:
                fault = f"a {roles.pop()}"
            elif by_number[index[row, column]].door:
                fault = "a door"
            else:
                continue
            raise InputError(
                f"Tile {quote(name)} at cell {np.argwhere(index == number)[0].tolist()} jumps to "
                f"cell [{row}, {column}], which is {fault}. Point it at an open cell."
            )
        return self

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.map), len(self.map[0])

    @cached_property
    def legend(self) -> tuple[dict[str, Tile], Indices]:
        """The tiles in use, and the map as positions in that list."""
        names, index = _number_cells(self.map)
        index = index.reshape(self.shape)
        known = BUILT_IN_TILES | self.tiles
        for number, name in enumerate(names):
            if name not in known:
                raise InputError(
                    f"Cell {np.argwhere(index == number)[0].tolist()} of the map is {quote(name)}, "
                    "which is no tile. Define it under `tiles`, or use one of . # S G."
                )
        return {name: known[name] for name in names}, index

    @cached_property
    def _item_cells(self) -> list[int]:
        tiles, index = self.legend
        is_item = np.array([tile.is_item for tile in tiles.values()])
        return np.flatnonzero(is_item[index]).tolist() if is_item.any() else []

    @cached_property
    def items(self) -> list[Item]:
        tiles, index = list(self.legend[0].values()), self.legend[1]
        return [Item(cell, tiles[index.flat[cell]]) for cell in self._item_cells]

    @cached_property
    def space(self) -> StateSpace:
        if not self.items:
            return StateSpace(self.shape, tuple(self.actions), on_grid=True)
        taken = [""]
        for name in self._name_items():
            taken += [f"{others} + {name}" if others else name for others in taken]
        axes = (Axis("taken", ("nothing", *taken[1:])), *map_axes(*self.shape))
        return StateSpace.of_axes(*axes, actions=self.actions, on_grid=True)

    def _name_items(self) -> list[str]:
        """With its cell, where two would have the same name."""
        keys = [item.tile.key for item in self.items]
        names = ["coin" if not key else key if "key" in key else f"{key} key" for key in keys]
        return [
            f"{name} {list(divmod(item.cell, self.shape[1]))}" if names.count(name) > 1 else name
            for name, item in zip(names, self.items, strict=True)
        ]

    def __eq__(self, other: object) -> bool:
        # The default would compare the cached legend too.
        return isinstance(other, World) and self.model_dump() == other.model_dump()

    def changed(self, **fields: Any) -> "World":
        """A checked copy with other fields. `model_copy` would keep the legend of the old map."""
        return World.model_validate(self.model_dump() | fields)


def map_axes(rows: int, columns: int) -> tuple[Axis, Axis]:
    return Axis("row", tuple(range(rows))), Axis("column", tuple(range(columns)))


def _number_cells(rows: list[Row]) -> tuple[list[str], Indices]:
    texts = [row for row in rows if isinstance(row, str)]
    if len(texts) < len(rows):
        numbers: dict[str, int] = {}
        cells = (numbers.setdefault(name, len(numbers)) for row in rows for name in row)
        index = np.fromiter(cells, np.uint32)
        return list(numbers), index
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), np.uint32)
    used = np.zeros(int(codes.max()) + 1, np.bool_)
    codes = codes.astype(np.intp)  # once, where each use as an index would convert them
    used[codes] = True
    names = [chr(code) for code in np.flatnonzero(used)]
    return names, (used.cumsum(dtype=np.uint32) - np.uint32(1)).take(codes)
