"""Scenes in the view that suits their problem: cells, a graph, or a line along one axis."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from bellmanlab.solvers.mdp.model import MDP
from bellmanlab.solvers.mdp.state_space import Axis, Label, StateSpace
from bellmanlab.solvers.problems.gridworld.spec import DIRECTIONS
from bellmanlab.solvers.run.spec import Run
from bellmanlab.solvers.runtime.errors import InputError, quote

from .chart import Series, chart
from .graph import MOST_STATES, draw_graph
from .grid import Grid, with_axes
from .scene import Scene
from .style import PALETTE, Scale, format_number
from .svg import Picture, tiled, titled

Where = Mapping[str, Label]

_MOST_PANELS = 32
_WIDTH, _HEIGHT, _LARGEST_CELL = 960, 640, 84


def draw_scenes(scenes: Sequence[Scene], run: Run, mdp: MDP, where: Where | None = None) -> Picture:
    """Side by side, on one scale. `where` picks labels on the axes before the last two."""
    space, first = _laid_out(run), scenes[0]
    by_action = len(space.shape) > 1 and not space.on_grid and not first.numbers
    if by_action:
        scenes = [_coloured_by_action(scene) for scene in scenes]
    scale = Scale.covering(*(scene.field if scene.q is None else scene.q for scene in scenes))
    parts = _parts(space, where or {})
    if first.q is not None and run.world is None and not _has_wedges(space):
        if len(space.shape) == 1:
            views = [_states_by_actions(scene, scale, space) for scene in scenes]
        else:
            scenes = [each for scene in scenes for each in _by_action(scene, space)]
            views = [_slices(scene, scale, run, parts, len(scenes)) for scene in scenes]
    elif len(space.shape) > 1:
        views = [_slices(scene, scale, run, parts, len(scenes)) for scene in scenes]
    elif _is_graph(space):
        views = [draw_graph(scene, scale, mdp) for scene in scenes]
    else:
        return titled(_along_axis(scenes, mdp), " and ".join(s.title for s in scenes), margin=16)
    columns = max(1, int(1.3 * _WIDTH // views[0].width))
    whole = tiled([titled(v, s.title) for v, s in zip(views, scenes, strict=True)], columns, 28)
    coloured = not by_action and any(np.isfinite(scene.field).any() for scene in scenes)
    picture = Picture(max(whole.width, 280) + 32, whole.height + 32 + 30 * coloured)
    picture.place(whole, 16, 16)
    if coloured:
        _add_legend(picture, scale)
    return picture


def draw_agent(run: Run, mdp: MDP, state: int) -> Picture:
    """A frame of an environment. All of one problem's have the same size."""
    space, scale = _laid_out(run), Scale(-1, 1)
    scene = Scene("", np.full(mdp.end, np.nan), agent=state)
    if _is_graph(space):
        view = draw_graph(scene, scale, mdp)
    elif len(space.shape) == 1:
        side = math.ceil(math.sqrt(mdp.end))
        scene = replace(scene, field=np.full(side * side, np.nan))
        view = Grid(scene, scale, (side, side), 0, 400 / side).draw((), None, None)
    else:
        view = _slice(scene, scale, run, state // math.prod(space.shape[-2:]), 0.6)
    if space.noun == "cell":
        return view
    frame = Picture(max(view.width, 360) + 16, view.height + 40)
    frame.text(space.name(state), frame.width / 2, 16, 13, room=frame.width - 16)
    frame.place(view, (frame.width - view.width) / 2, 32)
    return frame


def _laid_out(run: Run) -> StateSpace:
    """A list of states that has a map is drawn as its cells, with its actions as moves."""
    space, backdrop = run.space, run.backdrop
    if backdrop is None or len(space.shape) > 1:
        return space
    moves: dict[object, Label] = {step: name for name, step in DIRECTIONS.items()}
    actions = (moves.get(backdrop.arrows.get(str(action)), action) for action in space.actions)
    return StateSpace((len(backdrop.map), len(backdrop.map[0])), tuple(actions), on_grid=True)


def _has_wedges(space: StateSpace) -> bool:
    return space.is_plain_grid and all(action in DIRECTIONS for action in space.actions)


def _is_graph(space: StateSpace) -> bool:
    return len(space.shape) == 1 and not space.axes and space.shape[0] <= MOST_STATES


def _parts(space: StateSpace, where: Where) -> dict[int, str]:
    """The slices to draw, by number, each with its heading."""
    axes = space.axes[:-2]
    if not isinstance(where, Mapping):
        raise InputError('where: Give labels by axis, as in {"usable ace": "yes"}.')
    for name, label in where.items():
        if not any(axis.name == name and label in axis.labels for axis in axes):
            listed = "; ".join(f"{axis.name} has {list(axis.labels[:8])}" for axis in axes)
            raise InputError(
                f"where: There is no slice with {name} {quote(label)}: "
                f"{listed or 'the problem has only one'}."
            )
    parts = {}
    for number, place in enumerate(np.ndindex(space.shape[:-2])):
        labels = {axis.name: axis.labels[at] for axis, at in zip(axes, place, strict=True)}
        if labels.items() >= where.items():
            parts[number] = ", ".join(f"{name}: {label}" for name, label in labels.items())
    return parts


def _slices(scene: Scene, scale: Scale, run: Run, parts: dict[int, str], scenes: int) -> Picture:
    shown = list(parts.items())[:_MOST_PANELS]
    share = max((len(shown) * scenes) ** -0.5, 0.3)
    panels = [_slice(scene, scale, run, number, share) for number, _ in shown]
    if len(run.space.shape) <= 2:
        return panels[0]
    panels = [titled(panel, name, 12) for panel, (_, name) in zip(panels, shown, strict=True)]
    whole = tiled(panels, max(1, int(1.3 * _WIDTH // (panels[0].width + 20))))
    if len(parts) > len(shown):
        return titled(whole, f"The first {len(shown)} of {len(parts):,} slices", 12)
    return whole


def _slice(scene: Scene, scale: Scale, run: Run, part: int, share: float) -> Picture:
    space = _laid_out(run)
    rows, columns = space.shape[-2:]
    fitting = min(_WIDTH / columns, _HEIGHT / rows)
    cell = min(fitting * share, _LARGEST_CELL)
    if scene.q is not None and fitting >= 40:
        cell = _LARGEST_CELL  # room for four numbers
    grid = Grid(scene, scale, space.shape, part, cell if cell < 2 else int(cell))
    cells = grid.draw(space.actions, run.world, run.backdrop)
    return cells if space.on_grid else with_axes(cells, *space.axes[-2:])


def _coloured_by_action(scene: Scene) -> Scene:
    """Where actions are no directions, colour is what shows a policy's shape."""
    assert scene.arrows is not None
    from_middle = scene.arrows.argmax(axis=1) - (scene.arrows.shape[1] - 1) / 2
    return replace(scene, field=np.where(scene.arrows.any(axis=1), from_middle, np.nan))


def _by_action(scene: Scene, space: StateSpace) -> list[Scene]:
    assert scene.q is not None
    columns = zip(space.actions, scene.q.T, strict=True)
    return [Scene(f"{scene.title}: {action}", column) for action, column in columns]


def _only_axis(space: StateSpace) -> Axis:
    return space.axes[0] if space.axes else Axis("state", space.states or (*range(space.shape[0]),))


def _states_by_actions(scene: Scene, scale: Scale, space: StateSpace) -> Picture:
    assert scene.q is not None
    states, actions = scene.q.shape
    cell = min(_WIDTH / states, _HEIGHT / actions, 64)
    grid = Grid(Scene("", scene.q.T.ravel()), scale, (actions, states), 0, cell)
    if cell * actions < 40:  # too long a strip for square cells
        strip = Picture(_WIDTH, 200)
        strip.image(grid.pixels.reshape(actions, states, 3), 0, 0, _WIDTH, 200)
        return titled(strip, f"{states:,} states across, and {actions:,} actions down", 12)
    return with_axes(grid.draw((), None, None), Axis("action", space.actions), _only_axis(space))


def _along_axis(scenes: Sequence[Scene], mdp: MDP) -> Picture:
    """Terminal states are left out: their 0 would only break the line."""
    space, axis, acts = mdp.space, _only_axis(mdp.space), mdp.model.active[:-1]
    if all(scene.numbers for scene in scenes):
        lines = [
            Series(s.title, np.arange(mdp.end), np.where(acts, s.field, np.nan)) for s in scenes
        ]
        return chart(lines, axis.name, x_labels=axis.labels)
    chosen = [(s.title, s.arrows.nonzero()) for s in scenes if s.arrows is not None]
    dots = [Series(title, state, action) for title, (state, action) in chosen]
    return chart(dots, axis.name, joined=False, x_labels=axis.labels, y_labels=space.actions)


def _add_legend(picture: Picture, scale: Scale) -> None:
    middle, y = picture.width / 2, picture.height - 20
    picture.image(
        scale.pixels([np.linspace(scale.low, scale.high, 160)]), middle - 80, y - 4, 160, 8
    )
    for value, x, anchor in ((scale.low, middle - 88, "end"), (scale.high, middle + 88, "start")):
        picture.text(format_number(value, 3), x, y, 11, PALETTE.muted, anchor=anchor)
