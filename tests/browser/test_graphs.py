"""Graphs of named states: reading one, drawing one, and keeping it."""

from itertools import combinations
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.browser.driver import LAPTOP, PHONE, content_of, fragment, serious_violations

CAR = {
    "gamma": 0.5,
    "start": "cool",
    "transitions": {
        "cool": {"slow": [[1, "cool", 1]], "fast": [[0.5, "cool", 2], [0.5, "warm", 2]]},
        "warm": {"slow": [[0.5, "cool", 1], [0.5, "warm", 1]], "fast": [[1, "<b>hot</b>", -10]]},
        "<b>hot</b>": {},
    },
}


def link(mdp):
    return "/" + fragment({"run": {"mdp": mdp, "algorithm": {"name": "exact"}}})


def node(lab, name):
    return lab.page.locator(f'.board button[aria-label^="{name}"]')


def value(lab, state):
    return pytest.approx(float(node(lab, f"State {state}").get_attribute("data-value")), abs=1e-5)


def drag(lab, source, target):
    node(lab, source).hover()
    lab.page.mouse.down()
    node(lab, target).hover()
    lab.page.mouse.up()
    lab.settle()


def drawn(lab):
    return content_of(lab.share())["run"]["mdp"]


@pytest.mark.parametrize("screen", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_graph_shows_values_and_choices_with_no_label_over_another(open_lab, screen):
    lab = open_lab(link(CAR), **screen)
    # v(cool) = 2 + (v(cool) + v(warm)) / 4, and v(warm) is 1 less.
    assert (value(lab, "cool"), value(lab, "warm")) == (3.5, 2.5)
    said = node(lab, "Action fast in cool").get_attribute("aria-label")
    assert said == "Action fast in cool, picked, to cool (0.5, +2), to warm (0.5, +2)"
    boxes = lab.page.locator(".board svg text").evaluate_all(
        "(all) => all.map((text) => text.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) == 19
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) < 1


def test_choosing_a_state_lights_its_backup_and_the_picture_exports(open_lab):
    lab = open_lab(link(CAR))
    node(lab, "State cool").click()
    lab.settle()
    expect(lab.page.locator('.board path[stroke="#f5b400"]')).to_have_count(2 + 3)
    assert serious_violations(lab.page) == []
    lab.click("File", "Export…")
    picture = ElementTree.parse(lab.save("Download SVG"))
    assert {"<b>hot</b>", "3.50", "−10"} <= set(picture.getroot().itertext())


def test_an_unfinished_graph_says_what_is_missing_and_outlasts_a_reload(lab):
    lab.pick("Algorithm", "Exact solution")
    lab.click("New world", "Graph", "Create", "Action")
    assert value(lab, "A") == 1
    drag(lab, "Action go in A", "State A")
    assert value(lab, "A") == 0.5 / (1 - 0.9 * 0.5)
    go = lab.page.get_by_role("group", name="Action go")
    go.get_by_label("Chance 1").fill("1/3")
    lab.press("Enter")
    lab.reload()
    expect(lab.page.get_by_role("alert")).to_contain_text("add up to 5/6: 1/6 is missing")
    expect(go.get_by_label("Chance 1")).to_have_value("1/3")
    go.get_by_label("Chance 2").fill("2/3")
    lab.press("Enter")
    assert value(lab, "A") == (1 / 3) / (1 - 0.9 * 2 / 3)
    lab.click("Undo", "Undo", "Undo")
    assert value(lab, "A") == 1


def test_a_state_named_by_a_number_keeps_its_value_its_arrows_and_the_form(open_lab):
    lab = open_lab(link(CAR))
    node(lab, "State warm").click()
    lab.fill("State", "7")
    assert (value(lab, "cool"), value(lab, "7")) == (3.5, 2.5)
    expect(lab.page.get_by_label("State", exact=True)).to_have_value("7")
    lab.fill("State", "cool")
    expect(lab.page.get_by_role("alert")).to_contain_text("already called “cool”")
    lab.click("Delete the state 7")
    assert drawn(lab)["transitions"]["cool"]["fast"] == [[1, "cool", 2]]


def test_a_keyboard_and_a_finger_draw(open_lab):
    lab = open_lab(link(CAR), **PHONE)
    lab.click("Edit", "Add state", "Action")
    for end in ("State A", "State warm"):
        node(lab, end).press("Enter")
    for end in ("Action slow in A", "State cool"):
        node(lab, end).tap()
    lab.click("Start")
    node(lab, "State A").tap()
    lab.settle()
    assert value(lab, "A") == 0.5 * (3.5 + 2.5) / 2
    assert drawn(lab)["start"] == {"cool": 0.5, "A": 0.5}


def test_a_preset_is_edited_as_a_copy_with_the_same_values(open_lab):
    lab = open_lab(link({"preset": "recycling-robot"}))
    before = [value(lab, state).expected for state in ("high", "low")]
    lab.click("Edit a copy")
    assert [value(lab, state) for state in ("high", "low")] == before
    assert list(drawn(lab)["transitions"]["low"]) == ["search", "wait", "recharge"]


def test_keys_doors_and_coins_are_drawn_and_solved(open_run):
    lab = open_run({"map": [".S..G"], "gamma": 0.5}, "exact")
    for brush, column in (("Key", 0), ("Door", 2), ("Coin", 3)):
        lab.click(brush)
        lab.drag((0, column))
    # The key, back, the door, the coin on the fourth step, and the goal on the fifth.
    assert lab.values()[0][1] == pytest.approx(0.5**3 + 0.5**4)
    assert "door A (shut)" in lab.words()[0][2]
    lab.page.get_by_label("taken").select_option(index=1)
    lab.settle()
    assert "key A (taken)" in lab.words()[0][0]
    assert "door A (open)" in lab.words()[0][2]


@pytest.mark.parametrize(
    ("screen", "moves"),
    [(LAPTOP, {"on": 1}), (PHONE, {"left": -1, "right": 1})],
    ids=["one way on a laptop", "two ways on a phone"],
)
def test_a_long_ring_winds_in_rows_so_that_it_can_be_read_whole(open_lab, screen, moves):
    ring = {
        f"s{at}": {name: [[1, f"s{(at + by) % 24}", at]] for name, by in moves.items()}
        for at in range(24)
    }
    lab = open_lab(link({"gamma": 0.5, "transitions": ring}), **screen)
    boxes = lab.page.locator(".mdp-sheet button").evaluate_all(
        "(all) => all.map((one) => one.getBoundingClientRect().toJSON())"
    )
    frame = lab.page.locator(".mdp-frame").bounding_box()
    assert len(boxes) == 24 * (1 + len(moves))
    assert node(lab, "State s0").bounding_box()["width"] > 32
    for box in boxes:
        assert 0 <= box["x"] - frame["x"] <= frame["width"] - box["width"]
        assert 0 <= box["y"] - frame["y"] <= frame["height"] - box["height"]
    for pair in combinations(boxes, 2):
        assert any(a["right"] < b["x"] or a["bottom"] < b["y"] for a, b in (pair, pair[::-1]))
