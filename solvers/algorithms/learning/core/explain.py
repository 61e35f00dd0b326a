"""A learner in words: why an entry has its value, and what went wrong in a run."""

from collections.abc import Mapping

from bellmanlab.solvers.mdp.state_space import StateSpace

from ...clock import ITERATION, STEP, UPDATE
from ...explanation import Sample, Term, Transition
from .agent import LEARNED, MOVED, PLANNED, RETURNED, SIMULATED, Agent
from .parameters import Learner
from .task import Task
from .updates import REWARD

_STAND_IN = "The value of the last state stood in for the rest."
ACTIVITIES = {
    MOVED: "playing",
    LEARNED: "playing",
    RETURNED: "returns",
    SIMULATED: "planning",
    PLANNED: "planning",
}


def explain_update(
    learner: Learner, task: Task, agent: Agent, episode: int, drive: Mapping[int, int]
) -> Sample:
    """What the kernel wrote down about the watched entry."""
    watch, mdp = agent.watch, task.mdp
    state, column = divmod(int(watch.entry), int(agent.settings.columns))
    summands = agent.terms[: watch.terms].tolist()
    time = watch.time if watch.time >= 0 else agent.now.time - 1
    visit, following = (agent.path[at % len(agent.path)] for at in (time, time + 1))
    if all(symbol != REWARD for _, _, symbol, _ in summands):  # It is the real step's.
        summands.insert(0, (1.0, float(visit["reward"]), REWARD, int(following["state"])))
    symbols = learner.symbols([symbol for _, _, symbol, _ in summands])
    terms = [
        Term(symbol=symbol, weight=weight, value=value, state=None if place == mdp.end else place)
        for symbol, (weight, value, _, place) in zip(symbols, summands, strict=True)
    ]

    transition, driven = None, False
    if watch.time >= 0 or agent.now.activity != PLANNED:
        reward, origin, action, explored, _ = visit.item()
        driven = drive.get(int(agent.clock[STEP] - agent.now.time + time)) == action
        chose = task.acting is None and not driven and not len(task.world.given)
        explored = explored if chose else None
    else:
        reward, origin, action, explored = terms[0].value, state, column, None
    imagined = agent.now.activity == PLANNED
    if not imagined or sum(symbol == REWARD for _, _, symbol, _ in summands) == 1:
        transition = Transition(
            state=origin,
            action=action,
            reward=reward,
            successor=terms[0].state,
            explored=explored,
            driven=driven,
        )

    return Sample(
        text=f"{_story(task, transition, imagined, episode)} {learner.remark}".strip(),
        equation=learner.equation(),
        line=learner.line(agent.now.activity),
        update=int(agent.clock[UPDATE]),
        iteration=episode,
        before=watch.before,
        after=watch.after,
        action=column if task.by_action else None,
        terms=terms,
        target=watch.target,
        estimate=watch.estimate,
        error=watch.target - watch.estimate,
        step_size=watch.step_size,
        trace=watch.eligibility,
        count=int(agent.counts["count"][watch.entry]),
        transition=transition,
    )


def _story(task: Task, move: Transition | None, imagined: bool, episode: int) -> str:
    if move is None:
        return f"In episode {episode:,} the agent planned with every outcome that it has seen."
    space = task.mdp.space
    action = space.actions[move.action]
    named = action.replace("_", "-") if isinstance(action, str) else f"action {action}"
    taken = f"{named}{' to explore' if move.explored else ''} in {space.name(move.state)}"
    outcome = "ended" if move.successor is None else f"reached {space.name(move.successor)}"
    who = "in its model the agent" if imagined else "the agent"
    took = "was driven" if move.driven else "took" if len(task.world.given) else "chose"
    # A lone given episode needs no number, and may be cut from a run in which it had another.
    is_lone = task.world.given["is_last"].sum() == 1
    opening = who.capitalize() if is_lone else f"In episode {episode:,}, {who}"
    return f"{opening} {took} {taken}, got {move.reward:g} and {outcome}."


def note_undriven(space: StateSpace, drive: Mapping[int, int], missed: dict[int, int]) -> list[str]:
    """A note on the driven steps at which the agent, in these states, lacked the action."""
    if not missed:
        return []
    step, others = min(missed), len(missed) - 1
    return [
        f"Step {step:,} (counted from 0) could not be driven: {space.name(missed[step])} has no "
        f"action {space.actions[drive[step]]}, so the agent chose for itself."
        + (f" The same goes for {others:,} more." if others else "")
    ]


def diagnose(learner: Learner, task: Task, agent: Agent, ended: bool) -> list[str]:
    space, reach, now = task.mdp.space, task.reach, agent.now
    notes = []
    if now.diverged:
        notes.append(
            f"The values grew without bound, so the run stopped in episode "
            f"{agent.clock[ITERATION] + 1:,}. Lower the step size or λ, or use replacing traces."
        )
    if len(task.world.given):
        cut = f"{now.cut_short:,} of the given episodes did not reach an ending."
        return [*notes, f"{cut} {_STAND_IN}"] if now.cut_short else notes
    if reach.trapped.any():
        by = "" if task.acting is None else " under this policy"
        if (reach.trapped == reach.states).all():
            notes.append(f"No ending can be reached from the start{by}.")
        else:
            notes.append(f"No ending can be reached{by} from {space.name_some(reach.trapped)}.")
    if now.cut_short:
        episodes = "1 episode was" if now.cut_short == 1 else f"{now.cut_short:,} episodes were"
        notes.append(f"{episodes} cut short at {agent.settings.step_cap:,} steps. {_STAND_IN}")
    if not ended:
        return notes
    unvisited = task.mdp.has_choice & (agent.rows["visits"] == 0)
    if space.axes:  # Many mixes of its parts never occur, such as standing on a key not yet taken.
        unvisited &= reach.states
    if unvisited.any():
        advice = "" if learner.exploring_starts else f" Exploring starts reach every {space.noun}."
        notes.append(f"The agent never visited {space.name_some(unvisited)}.{advice}")
    return notes
