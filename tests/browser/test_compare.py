import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE, Playground, content_of, fragment, serious_violations
from tests.browser.runset import RunSetPage

CORRIDOR = {"map": ["S...G"], "gamma": 0.5}


class Compare(RunSetPage):
    def grids(self):
        """Each panel's numbers at full precision, flat, with NaN where there is none."""
        self.settle()
        texts = self.page.locator(".panel").evaluate_all(
            "(all) => all.map((p) => [...p.querySelectorAll('td')].map((td) => td.dataset.value))"
        )
        return np.array(texts, dtype=float)

    def counts(self):
        """Each panel's iterations and work."""
        tallies = self.texts(".panel-tally")
        return [[int(n) for n in re.findall(r"\d+", text.replace(",", ""))] for text in tallies]


@pytest.fixture
def compare(visit):
    return lambda address="", **options: Compare(visit("/compare" + address, **options))


def link_to(world, *algorithms, **view):
    members = [{"algorithm": algorithm} for algorithm in algorithms]
    return fragment({"design": {"title": "Test", "world": world, "members": members}, "view": view})


def flat(reply):
    return np.array(reply["values"], dtype=float).ravel()


def test_each_classic_shows_the_solvers_numbers_and_what_its_story_says(compare, solve):
    page = compare()
    assert page.overflow() == [0, 0]
    assert "converged · 3 rounds" in page.texts(".panel-tally")[1]
    np.testing.assert_allclose(page.grids()[1], flat(solve(world="dyna-maze")), atol=1e-6)

    page.click("Synchronous or in place", "Skip to the end")
    (synchronous, _), (in_place, _) = page.counts()
    assert in_place < synchronous / 4
    np.testing.assert_allclose(*page.grids(), atol=2e-6)

    page.click("First or every visit")
    for first_visit, grid in zip((True, False), page.grids(), strict=True):
        algorithm = {"name": "mc_prediction", "first_visit": first_visit, "episodes": 10}
        np.testing.assert_array_equal(grid, flat(solve(world="small-grid", algorithm=algorithm)))

    page.click("Monte Carlo or TD")
    monte_carlo, td = page.grids()[:, 1:6] != 0.5
    assert (monte_carlo.sum() >= 3, td.sum()) == (True, 1)
    page.click("Skip to the end")
    assert page.counts()[0] == page.counts()[1]

    page.click("SARSA or Q-learning", "Visits")
    sarsa, q_learning = page.grids().reshape(2, 4, 12)[:, :3, 2:10].sum(axis=2)
    assert (sarsa.argmax(), q_learning.argmax()) == (0, 2)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_the_bias_classic_shows_both_graphs_whole_and_which_way_each_goes(compare, screen):
    page = compare("#bias", **screen)
    for panel, way in zip(page.page.locator(".panel").all(), ("left", "right"), strict=True):
        expect(panel.get_by_label(re.compile(f"^Action {way} in A.*picked"))).to_be_visible()
        expect(panel.locator("[data-scrolls]")).to_have_count(0)


def test_differences_and_alignment_match_a_hand_calculation(compare):
    sweeps = {"name": "value_iteration"}
    page = compare(link_to(CORRIDOR, sweeps, sweeps | {"initial_value": 4}, at=1))
    np.testing.assert_array_equal(page.grids(), [[0, 0, 0, 1, 0], [2, 2, 2, 2, 0]])
    assert page.page.locator(".legend").count() == 1
    page.click("Difference")
    np.testing.assert_array_equal(page.grids(), [[0, 0, 0, 1, 0], [2, 2, 2, 1, 0]])
    svg = ElementTree.parse(page.save("Export", "Download SVG"))
    texts = [text.text for text in svg.findall("{*}text")]
    assert [texts.count(text) for text in ("Test, sweep 1", "0.000", "2.000")] == [2, 3, 3]
    page.click("Close")

    page.choose("Alignment", "Align by work done")
    page.page.get_by_label("Alignment").blur()
    page.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert page.moment.text_content().startswith("Backup 6")
    np.testing.assert_array_equal(page.grids()[1], [1, 1, 2, 1, 0])


def test_aligned_by_work_the_runs_keep_pace_and_play_to_their_end(compare):
    page = compare()
    page.choose("Alignment", "Align by work done")
    page.seek(500)
    assert page.counts() == [[10, 500], [0, 500]]

    # These two end on the same step, and Monte Carlo has updates to make after it.
    page.click("Monte Carlo or TD")
    page.choose("Alignment", "Align by work done")
    page.page.get_by_label("Speed").fill("9")
    page.click("Play")
    (episodes, steps), other = page.counts()
    assert (episodes, other) == (100, [100, steps])
    page.click("Back one step", "Back one step")
    assert [work for _, work in page.counts()] == [steps - 2] * 2


def test_a_long_skip_can_be_paused_and_the_runs_then_meet(compare):
    learners = ({"name": name, "episodes": 10**6} for name in ("dyna_q", "q_learning"))
    page = compare(link_to({"map": ["S" + "." * 200 + "G"], "step_reward": -1}, *learners))
    page.button("Skip to the end").click()
    page.click("Pause")
    (one, _), (other, _) = page.counts()
    assert 0 < one == other < 10**6


def test_each_run_explains_a_cell_and_a_link_and_a_reload_keep_everything(compare, visit):
    page = compare("#in-place")
    page.click("Add a run", "Policy iteration", "Forward one iteration")
    page.open_settings("A")
    page.page.get_by_text("More parameters").click()
    page.fill("Initial value", 1)
    page.press("Escape")
    page.page.locator(".grid-surface").nth(1).focus()
    page.press("ArrowRight", "ArrowDown")
    grids = page.grids()
    explained = page.page.locator(".inspector [data-name=cell]")
    for run in range(3):
        page.page.locator(".cell-values button").nth(run).click()
        page.settle()
        assert float(explained.get_attribute("value")) == grids[run, 5]
    assert serious_violations(page.page) == []

    link = page.share()
    assert content_of(link)["design"]["members"][0]["algorithm"]["tolerance"] == 1e-6
    page.reload()
    for opened in (page, Compare(visit(link))):
        np.testing.assert_array_equal(opened.grids(), grids)
        assert opened.texts(".aside > h3") == ["Policy iteration, in place"]

    page.click("SARSA or Q-learning")
    page.reload()
    page.click("Your own")
    np.testing.assert_array_equal(page.grids(), grids)


def test_the_playgrounds_drawing_can_be_compared_on(visit, server):
    run = {"world": CORRIDOR, "algorithm": {"name": "value_iteration"}}
    lab = Playground(visit("/" + fragment({"run": run})))
    lab.click("Wall")
    lab.drag((0, 1))
    lab.page.goto(server + "/compare")
    page = Compare(lab.page)
    page.pick("World", "Playground drawing")
    page.click("Skip to the end")
    np.testing.assert_allclose(page.grids(), [[0, np.nan, 0.5, 1, 0]] * 2, atol=1e-6)


def test_a_changed_drawing_is_announced_and_brings_its_rules_and_painted_policy(visit, server):
    painted = {"name": "policy_evaluation", "policy": [["left", "right", "right", "right", None]]}
    lab = Playground(visit("/" + fragment({"run": {"world": CORRIDOR, "algorithm": painted}})))
    lab.fill("Discount γ", 0.25)
    tab = lab.page.context.new_page()
    tab.goto(server + "/compare#in-place")
    page = Compare(tab)
    page.pick("World", "Playground drawing")
    page.click("Add a run", "Policy evaluation")
    page.click("Add a run", "Policy iteration")
    page.click("Skip to the end")
    np.testing.assert_allclose(page.grids()[2], [0, 1 / 16, 1 / 4, 1, 0], atol=1e-6)
    assert page.texts(".arrow-key")[0].endswith("policy followed in D")
    assert page.texts(".notice") == []

    lab.fill("Discount γ", 0.5)
    expect(page.button("Update the world")).to_be_visible()
    page.reload()
    assert page.texts(".world-rules") == ["Discount γ 0.25 · slip 0 · step reward 0"]
    page.click("Update the world")
    page.click("Skip to the end")
    np.testing.assert_allclose(page.grids()[2], [0, 1 / 4, 1 / 2, 1, 0], atol=1e-6)
    assert page.texts(".notice") == []


def test_on_a_phone_bad_links_and_settings_say_so_and_lose_nothing(compare, server):
    page = compare(color_scheme="dark", **PHONE)
    grids, sweeps = page.grids(), {"name": "value_iteration"}
    for link, words in [
        (link_to(CORRIDOR, sweeps, sweeps)[:-9], "damaged"),
        (link_to(CORRIDOR, sweeps), "It has 1 run, and this page takes 2 to 4"),
        (link_to(CORRIDOR, sweeps, {"name": "exact"}), "has no steps to watch"),
        ("#v2.abc", "format v2"),
    ]:
        page.page.goto(server + "/compare" + link)
        assert words in page.alert
        page.click("Dismiss")
    np.testing.assert_array_equal(page.grids(), grids)

    page.open_settings("A")
    page.page.get_by_text("More parameters").click()
    page.fill("Tolerance", -1)
    page.press("Escape")
    assert page.alert == "Tolerance: it must be at least 1e-15, not -1."
    np.testing.assert_array_equal(page.grids(), [np.full(54, np.nan), grids[1]])
    assert (page.overflow()[0], serious_violations(page.page)) == (0, [])
    page.click("Undo")
    np.testing.assert_array_equal(page.grids(), grids)


def test_all_panels_show_the_same_plane(compare):
    world = {"map": ["SK.G"], "tiles": {"K": {"key": "a"}}}
    page = compare(link_to(world, {"name": "value_iteration"}, {"name": "sarsa"}, at=1))
    planes = page.page.get_by_label("Taken", exact=True)
    # The learner's agent has picked the key up on its way to the goal.
    assert [plane.input_value() for plane in planes.all()] == ["1", "1"]


def test_a_direct_solve_does_not_carry_the_other_run_along(compare):
    planners = ({"name": name} for name in ("policy_iteration", "value_iteration"))
    page = compare(link_to(CORRIDOR, *planners, align="step"))
    page.press("ArrowRight", "]", "ArrowRight", "[")
    assert page.moment.text_content().startswith("Backup 2")
    assert [work for _, work in page.counts()] == [4, 2]


def test_a_presets_rules_go_by_their_labels(compare):
    world = {"preset": "car-rental", "capacity": 3, "most_moved": 1}
    page = compare(link_to(world, {"name": "value_iteration"}, {"name": "policy_iteration"}))
    assert "Cars a lot holds 3 · Most cars moved 1" in page.texts(".world-rules")[0]


def test_share_gives_no_link_that_would_not_open(compare):
    page = compare()
    page.page.evaluate("() => { window.btoa = () => 'A'.repeat(2_000_001); }")
    page.click("Share")
    assert "too large for a link" in page.alert
    expect(page.page.get_by_role("dialog")).to_have_count(0)


def test_a_layer_chosen_between_two_frames_of_play_is_shown_at_once(compare, solve):
    algorithms = [{"name": "sarsa", "episodes": 9}, {"name": "q_learning", "episodes": 9}]
    page = compare(link_to(CORRIDOR, *algorithms, at=2))
    page.press("-")
    page.page.keyboard.press("Space")
    expect(page.page.locator(".panel-tally").first).not_to_contain_text("2 episodes")
    page.page.get_by_text("Visits", exact=True).click()
    page.click("Pause")
    for grid, algorithm, (episodes, _) in zip(page.grids(), algorithms, page.counts(), strict=True):
        at = {"unit": "iteration", "count": episodes}
        reply = solve(world=CORRIDOR, algorithm=algorithm, at=at, include=["visits"])
        np.testing.assert_array_equal(grid[:4], np.ravel(reply["visits"])[:4])


def test_given_episodes_play_slowly_and_a_return_that_cannot_vary_gives_way(compare):
    design = {
        "title": "Test",
        "world": CORRIDOR,
        "members": [{"algorithm": {"name": name}} for name in ("sarsa", "q_learning")],
        "experience": [[[0, "right", 0, 1]]],
    }
    page = compare(fragment({"design": design, "view": {"align": "step"}}))
    assert page.texts(".speed span") == ["2 a second"]
    expect(page.button("Episode length")).to_have_attribute("aria-pressed", "true")
