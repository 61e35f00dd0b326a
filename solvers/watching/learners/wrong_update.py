"""The first wrong update: in words, as arithmetic, and as a run that the debugger opens."""

from typing import Any

import numpy as np

from bellmanlab.solvers.mdp.state_space import StateSpace
from bellmanlab.solvers.runtime.schema import LARGEST_REWARD

from ..recorder.recording import TERMINATED, TRUNCATED, Recording
from ..report import Arithmetic, distinguishable, factor
from . import rules
from .fit import Fit
from .replay import ENTRY, FUTURE, OLD, RESULT

_MOST_REWARDS = 4


class WrongUpdate:
    def __init__(
        self, fit: Fit, step: int, action_names: list[str], space: StateSpace | None
    ) -> None:
        self.fit, self.step, self.recording = fit, step, fit.trace.recording
        self.actions = action_names or [str(action) for action in range(self.recording.actions)]
        self.are_named, self.space = bool(action_names), space
        self.entry = int(fit.outcome.wrong[step])
        self.update = self._update_of(fit)
        self.before, self.after = fit.trace.table_before(step), fit.trace.table_before(step + 1)
        self.visit = step if self.update is None else int(fit.outcome.schedule.visit[self.update])
        self.yours = float(self.after.flat[self.entry])
        self.right = float(self.before.flat[self.entry])
        if self.update is not None:
            self.right = float(fit.outcome.worked[self.update, RESULT])

    @property
    def state(self) -> int:
        return int(np.unravel_index(self.entry, self.before.shape)[1])

    @property
    def episode(self) -> int:
        return int(np.searchsorted(self.recording.starts, self.visit, side="right"))

    @property
    def name(self) -> str:
        copy, state, action = np.unravel_index(self.entry, self.before.shape)
        if not self.fit.rule.by_action:
            return f"V[{self._state(state)}]"
        table = f"Q{copy + 1}" if len(self.before) > 1 else "Q"
        return f"{table}[{self._state(state)}, {self.actions[action]}]"

    def describe(self) -> str:
        recording, visit = self.recording, self.visit
        action = self.actions[recording.action[visit]]
        reached = f"reached state {self._described(recording.next_state[visit])}"
        outcome = {
            TERMINATED: "the episode ended",
            TRUNCATED: f"{reached}, where the step limit cut the episode short",
        }.get(recording.ending[visit], reached)
        when = "In" if visit == self.step else f"It learns from step {visit:,}: in"
        right, yours = distinguishable(self.right, self.yours)
        should = "stayed" if self.update is None else "become"
        did = "stayed" if self.yours == self.before.flat[self.entry] else "became"
        return (
            f"Step {self.step:,} is the first wrong update. {when} state "
            f"{self._described(recording.state[visit])} you "
            f"{'chose' if self.are_named else 'took action'} {action}, got "
            f"{recording.reward[visit]:g}, and {outcome}. {self.name} should have {should} "
            f"{right}, and {did} {yours}."
        )

    def arithmetic(self, mistake: Fit | None) -> Arithmetic:
        right = self._working(self.fit) or "its old value"
        return Arithmetic(self.name, self.right, self.yours, right, self._working(mistake))

    def tables(self) -> tuple[list[Any], list[Any]]:
        """The user's after the update, and as it should be. Double Q shows the one updated."""
        right, copy = self.before.copy(), self.entry // self.before[0].size
        outcome = self.fit.outcome
        for worked in outcome.worked[outcome.schedule.due == self.step]:
            right.flat[int(worked[ENTRY])] = worked[RESULT]
        return self._listed(self.after[copy]), self._listed(right[copy])

    def run(self, algorithm: str, problem: dict[str, Any] | None) -> dict[str, Any] | None:
        """Starts from the user's table, and makes this one update with the product's own kernel."""
        if self.update is None or self._summed_before(self.fit, self.update):
            return None
        rule, recording = self.fit.rule, self.recording
        schedule, updates, worked, _ = self.fit.outcome
        table, last = self.before.copy(), int(schedule.last[self.update])
        is_made = (schedule.due[: self.update] == self.step) & (not rule.summed)
        for earlier in worked[: self.update][is_made]:
            table.flat[int(earlier[ENTRY])] = earlier[RESULT]
        own, future = table[self.entry // table[0].size], worked[self.update, FUTURE]
        ahead = int(schedule.ahead[self.update])
        steps = [_step(recording, at) for at in range(self.visit, last + 1)]
        steps[-1][4] = ahead < 0
        settings: dict[str, Any] = {"alpha": float(updates.alpha[self.update])}
        if algorithm.startswith("n_step"):
            settings["n"] = len(steps)
        if ahead >= 0 and rule.by_action:
            row = own[ahead]
            if rule.masked:
                row[~recording.allowed[ahead]] = row.min()
            if rule.ahead in (rules.EXPECTED, rules.BETWEEN):
                gap = row.max() - row.mean()
                settings["epsilon"] = float(np.clip((row.max() - future) / gap, 0, 1)) if gap else 0
            elif rule.ahead != rules.MAX:
                # A further step tells SARSA the next action. Double Q is shown as that step too.
                action = int(schedule.next_action[self.update])
                if rule.ahead == rules.DOUBLE:
                    algorithm, action = "sarsa", int(row.argmax())
                    if [ahead, action] == steps[0][:2]:  # That entry must keep its old value.
                        action = (action + 1) % len(row)
                    row[action] = future
                elif action < 0:
                    action = int(np.abs(row - future).argmin())
                steps.append([ahead, action, 0.0, ahead, False])
        if space := self.space:
            if not all(recording.allowed[state, action] for state, action, *_ in steps):
                return None  # The environment took another action in its place.
            # Where names are numbers, such as stakes, a run reads a number as a name.
            states = space.states or range(space.size)
            actions = range(recording.actions) if space.on_grid else space.actions
            steps = [[states[s], actions[a], r, states[to], end] for s, a, r, to, end in steps]
        problem = problem or _as_seen(recording)
        kind = "world" if "world" in problem else "mdp"
        return {
            kind: problem[kind] | {"gamma": self.fit.gamma},
            "algorithm": {"name": algorithm, **settings, "initial_value": self._listed(own)},
            "experience": [steps],
        }

    def moment(self) -> dict[str, Any] | None:
        if self.update is None:
            return None
        if self.fit.rule.is_monte_carlo:
            return {"unit": "iteration", "count": 1}
        steps = int(self.fit.outcome.schedule.last[self.update]) - self.visit + 1
        return {"unit": "update", "count": steps}

    def _update_of(self, fit: Fit) -> int | None:
        outcome = fit.outcome
        made = (outcome.schedule.due == self.step) & (outcome.worked[:, ENTRY] == self.entry)
        return int(np.flatnonzero(made)[-1]) if made.any() else None

    def _summed_before(self, fit: Fit, at: int) -> float:
        """What earlier updates of a summed batch added to the entry. No learner of ours does so."""
        worked = fit.outcome.worked
        earlier = np.flatnonzero(
            (fit.outcome.schedule.due[:at] == self.step) & (worked[:at, ENTRY] == self.entry)
        )
        if not (fit.rule.summed and len(earlier)):
            return 0.0
        return float(worked[earlier[-1], RESULT] - worked[at, OLD])

    def _working(self, fit: Fit | None) -> str | None:
        if fit is None or (at := self._update_of(fit)) is None:
            return None
        schedule, updates, worked, _ = fit.outcome
        text, rewards = fit.rule.formula.text, factor(updates.rewards[at])
        paid = self.recording.reward[schedule.visit[at] : schedule.last[at] + 1]
        if fit.rule.bug == "reward discounted" and len(paid) == 1:
            rewards = f"{fit.gamma:g} × {factor(paid[0])}"
        elif not fit.rule.bug and 1 < len(paid) <= _MOST_REWARDS:
            later = [f"{fit.gamma**k:.4g} × {factor(paid[k])}" for k in range(1, len(paid))]
            rewards = " + ".join([factor(paid[0]), *later])
        if schedule.ahead[at] < 0:
            text = text.replace(" + {γ} × {F}", "")
        elif fit.rule.bug == "no discount":
            text = text.replace("{γ} × ", "")
        if fit.rule.bug == "integers":
            text = f"int({text})"
        if summed := self._summed_before(fit, at):
            text += f" + {factor(summed)} from earlier visits"
        return text.format(
            Q=factor(worked[at, OLD]), α=factor(updates.alpha[at]), R=rewards,
            γ=factor(updates.discount[at]), F=factor(worked[at, FUTURE]),
        )  # fmt: skip

    def _described(self, state: Any) -> str:
        """By the number that the program knows it by, and then by its name or labels."""
        if self.space is None or not (self.space.states or self.space.axes or self.space.on_grid):
            return self._state(state)
        place = zip(self.space.parts, np.unravel_index(state, self.space.shape), strict=True)
        labels = (f"{axis.name} {axis.labels[at]}".removeprefix("state ") for axis, at in place)
        return f"{state} ({', '.join(labels)})"

    def _state(self, state: Any) -> str:
        if self.space and self.space.states:
            return str(self.space.states[state])
        parts = tuple(map(int, np.unravel_index(state, self.recording.sizes)))
        return str(parts if len(parts) > 1 else parts[0])

    def _listed(self, table: np.ndarray) -> list[Any]:
        cells = table.astype(object)
        cells[~(np.abs(table) <= LARGEST_REWARD)] = None
        return list((cells if self.fit.rule.by_action else cells[:, 0]).tolist())


def _step(recording: Recording, at: int) -> list[Any]:
    columns = recording.state, recording.action, recording.reward, recording.next_state
    return [*(column[at].item() for column in columns), False]


def _as_seen(recording: Recording) -> dict[str, Any]:
    """A model for an environment that has none: each action does what it was last seen to do."""
    table = [[[[1, state, 0]]] * recording.actions for state in range(recording.states)]
    last = np.full(recording.allowed.shape, -1)
    last[recording.state, recording.action] = np.arange(len(recording.state))
    for at in last[last >= 0]:
        state, action, reward, reached, _ = _step(recording, at)
        if recording.ending[at] != TERMINATED:
            table[state][action] = [[1, reached, reward]]
    return {"mdp": {"transitions": table}}
