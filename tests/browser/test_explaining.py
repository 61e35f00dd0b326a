"""The arithmetic that the page shows, done again from the numbers on the page."""

import pytest
from playwright.sync_api import expect

WORLD = {"map": ["S..", "..G"], "gamma": 0.9, "slip": 0.2, "step_reward": -0.1}


def numbers(within, name):
    found = within.locator(f"data[data-name={name}]")
    return found.evaluate_all("(all) => all.map((one) => Number(one.value))")


def backed_up(panel):
    worths = []
    for branch in panel.locator(".branch").all():
        columns = [numbers(branch, name) for name in ("probability", "reward", "gamma", "value")]
        worths.append(sum(p * (r + gamma * v) for p, r, gamma, v in zip(*columns, strict=True)))
    assert worths == pytest.approx(numbers(panel, "q"))
    if weights := numbers(panel, "weight"):
        return sum(weight * worth for weight, worth in zip(weights, worths, strict=True))
    return max(worths)


def stepped_toward_target(panel):
    terms = panel.locator(".terms .term").all()
    target = sum((numbers(term, "weight") or [1])[0] * numbers(term, "value")[0] for term in terms)
    before, estimate, step_size = (
        numbers(panel, n)[0] for n in ("before", "estimate", "step_size")
    )
    return before + step_size * (numbers(panel, "trace") or [1])[0] * (target - estimate)


@pytest.mark.parametrize(
    ("name", "redo"),
    [
        ("value_iteration", backed_up),
        ("policy_evaluation", backed_up),
        ("mc_prediction", stepped_toward_target),
        ("q_learning", stepped_toward_target),
        ("td_lambda", stepped_toward_target),
        ("dyna_q", stepped_toward_target),
    ],
)
def test_the_arithmetic_equals_the_cells_value(open_run, name, redo):
    lab = open_run(WORLD, name)
    lab.seek(9)
    lab.drag((0, 1))
    expect(lab.page.locator(".explanation math").first).to_be_visible()
    assert lab.values()[0][1] != 0
    assert redo(lab.page.locator(".explanation")) == pytest.approx(lab.values()[0][1], rel=1e-9)


def test_a_term_lights_its_cell_and_the_update_can_be_visited(open_run):
    lab = open_run(WORLD, "value_iteration")
    lab.drag((0, 1))
    lab.press("ArrowRight", "ArrowRight")
    lab.page.locator(".branch .term:visible", has_text="[0, 2]").first.hover()
    lab.settle()
    assert [cell.endswith("lit") for cell in lab.words()[0]] == [False, False, True]
    lab.click("Go to this update")
    assert lab.update == 5 + 2
    expect(lab.page.locator(".pseudocode [aria-current]")).to_contain_text("max")


def test_stepping_explains_the_update_just_made(open_run):
    lab = open_run(WORLD, "sarsa", alpha=0.5)
    lab.press("]")
    # The cell's best action is still worth 0, so this is not the update behind its value.
    assert lab.values()[0][0] == 0
    assert numbers(lab.page.locator(".explanation"), "after") == [-0.05]
