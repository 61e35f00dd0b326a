"""Two axes of a problem as cells: a gridworld, a preset on its map, or a plain heat map."""

from collections.abc import Iterator, Sequence

import numpy as np

from bellmanlab.solvers.mdp.problem import Backdrop
from bellmanlab.solvers.mdp.state_space import Axis, Label
from bellmanlab.solvers.problems.gridworld.items import STAND_INS, layer_map
from bellmanlab.solvers.problems.gridworld.spec import DIRECTIONS, Tile, World
from bellmanlab.solvers.run.spec import as_world

from .scene import Scene
from .style import PALETTE, Scale, channels, colour_of, format_cell, format_signed, ink_on
from .svg import Picture, Point, arrowhead, box, circle, line, text_width

# The smallest cells, in pixels, that have room for each kind of detail.
_LINES, _ARROWS, _NUMBERS, _CAPTIONS, _WEDGE_NUMBERS = 8, 12, 26, 58, 74
_FEW = 12
_STEPS: dict[Label, Point] = {name: (right, down) for name, (down, right) in DIRECTIONS.items()}
_STEPS |= {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}


def _kind(tile: Tile, world: World) -> str:
    reward = tile.reward or 0
    if tile.terminal:
        return "goal" if reward > 0 else "pit" if reward < 0 else "end"
    if tile.jump:
        tiles, index = world.legend
        return "cliff" if reward < 0 and list(tiles.values())[index[tile.jump]].start else "jump"
    return "wall" if tile.wall else "start" if tile.start else "floor"


class Grid:
    """The slice of a scene that is `part`-th in the order of the states."""

    def __init__(
        self, scene: Scene, scale: Scale, shape: Sequence[int], part: int, cell: float
    ) -> None:
        self.scene, self.scale, self.part, self.cell = scene, scale, part, cell
        self.rows, self.columns = shape[-2:]
        self.first = part * self.rows * self.columns
        self.field = scene.field[self.first : self.first + self.rows * self.columns]
        self.pixels, self.solid = scale.pixels(self.field), np.zeros(len(self.field), np.bool_)
        self.picture = Picture(cell * self.columns, cell * self.rows)

    def draw(self, actions: Sequence[Label], world: World | None, back: Backdrop | None) -> Picture:
        if back:
            world = as_world(back)
        priced = not back or bool(back.tiles)
        tiles = [*world.legend[0].values(), *STAND_INS] if world else []
        index = layer_map(world, self.part, self.part) if world else np.empty(0)
        kinds = [_kind(tile, world) for tile in tiles if world]
        bare = not self.scene.numbers or self.cell < _NUMBERS or np.isnan(self.field).all()
        for number, kind in enumerate(kinds):
            has_value = world and world.timing == "leave" and not bare and kind != "wall"
            if kind not in ("floor", "start") and not has_value:
                colour = "fineWall" if kind == "wall" and self.cell < _LINES else kind
                self.pixels[index == number] = channels(getattr(PALETTE, colour))
                self.solid[index == number] = True
        self._paint_cells()
        if self.cell >= _ARROWS:
            self._paint_tables(actions)
        for number, (tile, kind) in enumerate(zip(tiles, kinds, strict=True)):
            places = np.flatnonzero(index == number).tolist()
            if tile not in STAND_INS and (self.cell >= _ARROWS or len(places) <= _FEW):
                for at in places:
                    self._paint_tile(at, tile, kind, arcs=len(places) <= _FEW, priced=priced)
        if world and world.items:
            self._paint_items(world)
        if back:
            self._paint_backdrop(back)
        if self.scene.agent is not None:
            body = circle(*self._at(self.scene.agent - self.first), max(self.cell * 0.22, 3))
            self.picture.stroke(body, PALETTE.paper, 4)
            self.picture.fill(body, PALETTE.agent)
        return self.picture

    def _at(self, at: int, right: float = 0, down: float = 0) -> Point:
        """A point that is offset from a cell's centre by shares of a cell."""
        row, column = divmod(at, self.columns)
        return (column + 0.5 + right) * self.cell, (row + 0.5 + down) * self.cell

    def _square(self, at: int, half: float, right: float = 0, down: float = 0) -> str:
        side = 2 * half * self.cell
        return box(*self._at(at, right - half, down - half), side, side)

    def _paint_cells(self) -> None:
        picture, cell = self.picture, self.cell
        if cell < _LINES:
            pixels = self.pixels.reshape(self.rows, self.columns, 3)
            picture.image(pixels, 0, 0, picture.width, picture.height)
            return
        half = 0.5 - (1 if cell >= _CAPTIONS else 0.5 if cell >= _NUMBERS else 0) / cell
        for at, pixel in enumerate(self.pixels):
            picture.fill(self._square(at, half), colour_of(pixel))

    def _paint_tables(self, actions: Sequence[Label]) -> None:
        scene, cell = self.scene, self.cell
        numbered = scene.numbers and cell >= _NUMBERS
        for at in np.flatnonzero(~self.solid).tolist():
            state, value = self.first + at, float(self.field[at])
            inks = [ink := ink_on(colour_of(self.pixels[at]))] * len(actions)
            best = [] if scene.arrows is None else np.flatnonzero(scene.arrows[state]).tolist()
            if wedged := scene.q is not None and bool(best):
                inks = list(self._paint_wedges(at, actions))
            written = numbered and not np.isnan(value)
            moves = [action for action in best if actions[action] in _STEPS]
            if written and not wedged:
                size, room = min(max(cell * 0.2, 10), 20), cell * (0.67 if moves else 0.9)
                text = format_cell(value, scene.decimals)
                self.picture.text(text, *self._at(at), size, ink, room=room)
            for action in moves:
                faint = len(best) == len(actions) > 1
                path = self._arrow(at, _STEPS[actions[action]], written, len(best) == 1)
                self.picture.fill(path, inks[action], 0.3 if faint else 0.85)
            if best and not moves and cell >= (40 if written else _ARROWS):
                name = str(actions[best[0]]).replace("-", "−")
                place, size = self._at(at, 0, 0.3 * written), 9 if written else 12
                self.picture.text(name, *place, size, ink, room=cell * 0.9)
            if scene.crosses is not None and scene.crosses[state]:
                arms = ((0.3, -0.44, 0.44, -0.3), (0.3, -0.3, 0.44, -0.44))
                path = "".join(
                    line([self._at(at, a, b), self._at(at, c, d)]) for a, b, c, d in arms
                )
                self.picture.stroke(path, PALETTE.paper, 5)
                self.picture.stroke(path, PALETTE.wrong, 2.4)

    def _arrow(self, at: int, step: Point, at_edge: bool, alone: bool) -> str:
        """Beside a number it is a head at the cell's edge; without one it has a shaft."""
        (right, down), cell = step, self.cell
        if not (right or down):
            return circle(*self._at(at, 0, 0.22 * at_edge), cell * 0.06)
        if at_edge:
            size = min(cell * (0.11 if self.scene.q is None else 0.065), 11)
            return arrowhead(self._at(at, right * 0.46, down * 0.46), step, size, size * 0.8)
        size, (tail, reach) = min(cell * 0.24, 20), (-0.24, 0.24) if alone else (0, 0.4)
        tip = self._at(at, right * reach, down * reach)
        neck, width = reach - size / cell / 2, size * 0.16 / cell / np.hypot(*step)
        corners = ((tail, width), (tail, -width), (neck, -width), (neck, width))
        shaft = (self._at(at, right * a + down * b, down * a - right * b) for a, b in corners)
        return arrowhead(tip, step, size, size * 0.62) + line(shaft) + "Z"

    def _paint_wedges(self, at: int, actions: Sequence[Label]) -> Iterator[str]:
        """A triangle for each action, or a ninth if there are diagonal moves. Yields their inks."""
        assert self.scene.q is not None
        steps = [_STEPS[action] for action in actions]
        ninths = any(abs(right) == abs(down) for right, down in steps)
        self.picture.fill(self._square(at, 0.49), PALETTE.floor)
        for (right, down), value in zip(steps, self.scene.q[self.first + at].tolist(), strict=True):
            if ninths:
                path, reach = self._square(at, 1 / 6, right / 3, down / 3), 1 / 3
            else:
                ends = (
                    self._at(at, (right + s * down) / 2, (down + s * right) / 2) for s in (1, -1)
                )
                path, reach = line([self._at(at), *ends]) + "Z", 0.3 if down else 0.255
            colour = self.scale.colour(value)
            self.picture.fill(path, colour)
            self.picture.stroke(path, PALETTE.paper, 1, 0.6)
            if self.cell >= _WEDGE_NUMBERS and not np.isnan(value):
                place, size = self._at(at, right * reach, down * reach), self.cell * 0.125
                room = self.cell * (0.32 if ninths else 0.4)
                self.picture.text(format_cell(value), *place, size, ink_on(colour), room=room)
            yield ink_on(colour)

    def _paint_tile(self, at: int, tile: Tile, kind: str, arcs: bool, priced: bool) -> None:
        picture, cell, ink = self.picture, self.cell, ink_on(colour_of(self.pixels[at]))
        size, worded = min(max(cell * 0.125, 9), 14), cell >= _NUMBERS
        amount = format_signed(tile.reward) if tile.reward is not None and priced else ""
        if tile.terminal and cell >= _ARROWS:
            picture.stroke(self._square(at, 0.43 if worded else 0.28), ink, 1.2, 0.6)
        if not worded and (kind == "start" or (kind == "goal" and cell < _LINES)):
            self._badge(at, -0.3 * (cell >= _ARROWS), -0.3, getattr(PALETTE, kind))
        elif kind == "start":
            picture.text(
                "S", *self._badge(at, -0.34, -0.34, PALETTE.start), size, "#fff", bold=True
            )
        if worded and self.solid[at] and kind != "wall":
            both = cell >= _CAPTIONS and bool(amount)
            if both:
                picture.text(kind, *self._at(at, 0, -0.15), size, ink)
            large, place = min(cell * 0.22 + 2, 24), self._at(at, 0, 0.08 * both)
            picture.text(amount or kind, *place, large, ink, bold=True, room=cell * 0.75)
        elif worded and amount:
            picture.text(amount, *self._at(at, 0.39, -0.31), size, ink, anchor="end", bold=True)
        if tile.wind and any(tile.wind):
            (x, y), step = self._badge(at, -0.34, 0.34, PALETTE.wind), tile.wind[::-1]
            reach = min(cell * 0.07, 5) / np.hypot(*step)
            tip = (x + step[0] * reach, y + step[1] * reach)
            picture.fill(arrowhead(tip, step, cell * 0.11, cell * 0.065), PALETTE.paper)
        if tile.slip is not None:
            picture.stroke(self._square(at, 0.45), PALETTE.ice, 1.5, dash=3)
        if kind == "jump" and arcs and tile.jump:
            target = tile.jump[0] * self.columns + tile.jump[1]
            (x1, y1), (x2, y2) = self._at(at, 0.3, 0.3), self._at(target, 0.3, 0.3)
            x, y = (x1 + x2) / 2 + (y2 - y1) * 0.08, (y1 + y2) / 2 - (x2 - x1) * 0.08
            picture.stroke(f"M{x1} {y1}Q{x} {y} {x2} {y2}", PALETTE.start, 1.6, dash=4)
            picture.fill(arrowhead((x2, y2), (x2 - x, y2 - y), 8, 4.5), PALETTE.start)

    def _badge(self, at: int, right: float, down: float, colour: str) -> Point:
        place = self._at(at, right, down)
        disc = circle(*place, min(max(self.cell * 0.13, 4), 10))
        self.picture.stroke(disc, PALETTE.paper, 2, 0.8)
        self.picture.fill(disc, colour)
        return place

    def _paint_items(self, world: World) -> None:
        tiles, index = world.legend
        names = sorted({name for tile in tiles.values() if (name := tile.key or tile.door)})
        colours = {
            name: PALETTE.series[(n + 1) % len(PALETTE.series)] for n, name in enumerate(names)
        }
        for number, tile in enumerate(tiles.values()):
            for at in np.flatnonzero(index == number).tolist() if tile.door else ():
                colour = colours[tile.door or ""]
                if self.solid[at]:
                    self.picture.fill(self._square(at, 0.46), colour)
                    self.picture.text("door", *self._at(at), 12, "#fff", room=self.cell * 0.8)
                else:
                    self.picture.stroke(self._square(at, 0.44), colour, 2, dash=4)
        for bit, (at, tile) in enumerate(world.items):
            if not self.part >> bit & 1:
                place = self._badge(
                    at, -0.32, -0.32, colours[tile.key] if tile.key else PALETTE.lit
                )
                if tile.key and self.cell >= _NUMBERS:
                    self.picture.text("K", *place, min(self.cell * 0.18, 12), "#fff", bold=True)

    def _paint_backdrop(self, backdrop: Backdrop) -> None:
        for (row, column), (other_row, other_column) in backdrop.walls:
            at, down, right = row * self.columns + column, other_row - row, other_column - column
            ends = (self._at(at, (right + s * down) / 2, (down + s * right) / 2) for s in (1, -1))
            self.picture.stroke(line(ends), PALETTE.wall, 3.5)
        for (row, column), text in backdrop.labels:
            place = self._badge(row * self.columns + column, -0.33, -0.33, PALETTE.wall)
            self.picture.text(text, *place, min(self.cell * 0.2, 12), "#fff", bold=True)


def with_axes(cells: Picture, rows: Axis, columns: Axis) -> Picture:
    """The labels of a heat map, as many as there is room for."""
    cell = cells.width / len(columns.labels)
    left = 10 + max(text_width(str(label), 11) for label in rows.labels)
    picture = Picture(cells.width + left, cells.height + 56)
    picture.place(cells, left, 18)
    picture.text(rows.name, 0, 6, 12, PALETTE.muted, anchor="start")
    picture.text(columns.name, left + cells.width / 2, picture.height - 7, 12, PALETTE.muted)
    for at in range(0, len(rows.labels), int(14 // cell) + 1):
        y = 18 + (at + 0.5) * cell
        picture.text(str(rows.labels[at]), left - 6, y, 11, PALETTE.muted, anchor="end")
    widest = max(text_width(str(label), 11) for label in columns.labels)
    for at in range(0, len(columns.labels), int((widest + 4) // cell) + 1):
        x = left + (at + 0.5) * cell
        picture.text(str(columns.labels[at]), x, cells.height + 29, 11, PALETTE.muted)
    return picture
