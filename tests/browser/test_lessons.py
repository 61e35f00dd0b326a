import json

import numpy as np
import pytest
from playwright.sync_api import expect

from bellmanlab.app.lessons.course import list_lessons
from tests.browser.driver import PHONE, Playground, content_of, serious_violations
from tests.browser.runset import RunSetPage

NAMES = [lesson.name for lesson in list_lessons()]
# Between them, these have every kind of knob, part and question.
AUDITED = ("values", "policy-and-value-iteration", "sampling", "temporal-difference")
LAYERS = {"values": "Values", "q": "Action values", "visits": "Visits"}
DARK_PHONE = PHONE | {"color_scheme": "dark"}
SHORT_SCREEN = {"viewport": {"width": 1366, "height": 300}}


def settle(figure):
    figure.evaluate(
        """async (figure) => {
          figure.scrollIntoView();
          const deadline = performance.now() + 60_000;
          do {
            await new Promise(requestAnimationFrame);
            if (performance.now() > deadline) throw new Error(`${figure.id} never settled.`);
          } while (figure.querySelector('.waiting, [aria-busy=true]')
            && !figure.querySelector('.notice'));
        }"""
    )
    assert figure.locator(".notice").all_inner_texts() == []
    return figure


def answer(question, rightly):
    asked = json.loads(question.get_attribute("data-asked"))
    if "options" in asked:
        question.get_by_role("radio").nth(asked["answer"] - (not rightly)).check()
    else:
        guess = asked["answer"] + (not rightly) * (asked["within"] + 0.01)
        question.get_by_label("Your prediction").fill(f"{guess:.3f}")
    question.get_by_role("button", name="Reveal").press("Enter")
    expect(question.locator(".verdict")).to_contain_text("Right." if rightly else "Not quite.")
    expect(question.locator(".verdict")).to_be_in_viewport()


def cells_of(grid):
    """Each cell's number, and its words without the marks that only point at it."""
    cells = grid.locator("td, .mdp-sheet button").evaluate_all(
        "(cells) => cells.map((cell) =>"
        " [cell.dataset.value ?? 'NaN', cell.ariaLabel ?? cell.textContent])"
    )
    marks = {"lit", "arrow changed", "agent here", "floor"}
    words = [set(text.split(", ")) - marks for _, text in cells]
    return np.array([value for value, _ in cells], float), words


def agent_in(grid):
    return ["agent here" in text for text in grid.locator("td").all_text_contents()]


def check_links(figure, tab):
    """Each grid's link opens the values, arrows and moment that the grid shows."""
    for board in figure.locator(".lesson-board").all():
        link, (values, words) = board.get_by_role("link").get_attribute("href"), cells_of(board)
        tab.goto("about:blank")  # The link opens a new tab.
        tab.goto(link)
        if "/compare" in link:
            opened = RunSetPage(tab).page.locator(".panel").last
        else:
            opened = Playground(tab).page.locator(".board")
            layer = LAYERS[content_of(link)["view"]["layer"]]
            expect(
                opened.get_by_role("button", name=layer, exact=True, pressed=True)
            ).to_be_visible()
            assert cells_of(opened)[1] == words
        np.testing.assert_allclose(cells_of(opened)[0], values, atol=1e-9)
        if any(agent_in(board)):
            assert agent_in(opened) == agent_in(board)


@pytest.mark.parametrize("name", NAMES)
def test_every_figure_runs_and_opens_as_shown(revisit, warm_profile, server, name):
    on_phone = NAMES.index(name) % 2 == 0
    page = revisit("about:blank", **(DARK_PHONE if on_phone else {}))
    complaints, addresses = [], []
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    page.on("request", lambda request: addresses.append(request.url))
    page.goto(f"{server}/lessons/{name}")

    for question in page.locator(".question").all():
        assert question.locator(".reveal").is_hidden()
        answer(question, rightly=True)
        assert question.locator(".reveal").is_visible()
    for figure in page.locator(".figure").all():
        assert settle(figure).locator("canvas, .plot svg, .mdp-picture").count() > 0
        if figure.locator(".runs").count():
            expect(figure.locator(".moment")).to_have_attribute("data-status", "running")
            figure.get_by_role("button", name="Forward one").press("Enter")
            check_links(settle(figure), warm_profile)
            # Wherever there is room for arithmetic, one step brings some.
            for why in figure.locator(".panel-why").all():
                expect(why.locator(".explanation math").first).to_be_visible()
            figure.get_by_role("button", name="Skip to the end").press("Enter")
            figure.locator(".moment:not([data-status=running])").wait_for()
            settle(figure)
        else:
            for less in figure.get_by_role("button", name=": less").all():
                less.dispatch_event("click")
            check_links(settle(figure), warm_profile)

    assert page.locator(".tex:empty, .temml-error, merror").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    assert complaints == []
    assert [url for url in addresses if not url.startswith(server)] == []
    if name in AUDITED:
        assert serious_violations(page) == []


def test_the_contents_lead_through_the_course(revisit):
    page = revisit("/lessons")
    assert page.locator(".contents a").count() == len(NAMES)
    assert serious_violations(page) == []
    page.locator(".contents a").first.click()
    page.locator("[rel=next]").click()
    expect(page.locator(".kicker")).to_have_text(f"Lesson 2 of {len(NAMES)}")


def test_knobs_by_keyboard_change_the_numbers_and_the_link(revisit):
    page = revisit("/lessons/values")
    figure = settle(page.locator("#figure-1"))
    figure.get_by_role("button", name="Optimal").press("Enter")
    for key in ("ArrowLeft", "ArrowUp"):  # The first runs into the wall.
        figure.locator(".grid-surface").press(key)
    expect(figure.locator(".numbers").first).to_contain_text("[0, 2] = 0.928")
    assert figure.locator(".numbers strong").all_inner_texts() == 5 * ["= 0.928"]

    settle(figure)
    with page.context.expect_page() as opened:
        figure.get_by_role("link", name="Open in the playground").click()
    lab = Playground(opened.value)
    expect(opened.value.locator(".inspector h2")).to_contain_text("Cell [0, 2] 0.928")
    assert lab.shape == (3, 4)
    lab.page.close()


def test_a_figure_waits_until_seen_and_says_when_the_server_is_out_of_reach(visit):
    page = visit("/lessons/returns", **SHORT_SCREEN)
    figure, question = page.locator("#figure-1"), page.locator(".question")
    expect(page.locator(".tex math").first).to_be_attached()
    fetched = page.evaluate("performance.getEntriesByType('resource').map(({name}) => name)")
    assert [url for url in fetched if "/figures/" in url] == []

    page.context.set_offline(True)
    figure.scroll_into_view_if_needed()
    expect(figure.get_by_role("alert")).to_contain_text("The server does not answer")
    question.get_by_role("button", name="Reveal").click()
    expect(question.locator(".verdict")).to_contain_text("Type a number first")
    assert question.locator(".reveal").is_hidden()
    answer(question, rightly=False)

    page.context.set_offline(False)
    figure.get_by_role("button", name="Try again").click()
    figure.get_by_role("slider", name="Discount").press("End")
    expect(figure.locator(".result")).to_have_text("The return is 0.68")


def test_a_figure_out_of_sight_gives_up_its_connection_and_keeps_its_place(revisit):
    page = revisit("/lessons/policy-evaluation", **SHORT_SCREEN)
    figure = page.locator("#figure-1")
    with page.expect_websocket() as opened:
        settle(figure)
    forward, moment = figure.get_by_role("button", name="Forward one"), figure.locator(".moment")
    expect(moment).to_have_attribute("data-status", "running")
    forward.press("PageDown")
    expect(moment).to_contain_text("Sweep 1")
    with opened.value.expect_event("close"):
        page.evaluate("scrollTo(0, 0)")
    forward.click()
    expect(figure.locator("td").nth(1)).to_have_attribute("data-value", "-1.75")


def test_answers_knobs_and_moments_outlast_a_reload_and_back(revisit):
    page = revisit("/lessons/exploration")
    question, still, live = (page.locator(s) for s in (".question", "#figure-1", "#figure-3"))
    question.get_by_label("Your prediction").fill("85%")
    question.get_by_role("button", name="Reveal").click()
    expect(question.locator(".verdict")).to_contain_text("Right.")
    settle(still).get_by_role("slider").press("End")
    still.locator(".grid-surface").press("ArrowLeft")
    assert "settles for the coin" in settle(live).locator(".result").inner_text()
    live.get_by_label("Schedule", exact=True).select_option(label="Linear, T = 200")
    live.get_by_role("button", name="Try another run").click()
    expect(settle(live).locator(".result")).to_contain_text("learns the way to the prize")
    live.get_by_role("button", name="Forward one").click()

    def shown():
        figures = [settle(figure).text_content() for figure in (still, live)]
        return (
            question.inner_text(),
            question.get_by_label("Your prediction").input_value(),
            figures,
        )

    before = shown()
    assert "Episode 1" in before[2][1] and "not 0.8" in before[0]
    page.reload()
    assert shown() == before
    page.locator("[rel=next]").click()
    page.go_back()
    assert shown() == before

    with page.expect_navigation():
        page.get_by_role("button", name="Clear my answers").click()
    assert question.locator(".reveal").is_hidden()
    assert "settles for the coin" in settle(live).inner_text()
    expect(page.get_by_role("button", name="Clear my answers")).to_have_count(0)


def test_tab_stops_at_a_figure_that_has_yet_to_load(revisit):
    page = revisit("/lessons/sarsa-and-q-learning", **SHORT_SCREEN)
    figure = page.locator("#figure-1")
    page.locator(".kicker a").focus()
    assert figure.locator(".waiting").count() == 1
    for _ in range(page.locator("a, button, input, select, summary, [tabindex]").count()):
        if figure.locator(":focus").count():
            break
        assert page.locator("#figure-2 :focus").count() == 0
        page.keyboard.press("Tab")
    expect(figure.get_by_role("button", name="Reset")).to_be_focused()


def test_runs_side_by_side_each_count_their_own_steps(revisit, solve):
    figure = settle(revisit("/lessons/sarsa-and-q-learning").locator("#figure-1"))
    figure.get_by_role("button", name="Skip to the end").click()
    figure.locator(".moment:not([data-status=running])").wait_for()
    for board in settle(figure).locator(".lesson-board").all():
        run = content_of(board.get_by_role("link").get_attribute("href"))["run"]
        tally = f"500 episodes · {sum(solve(**run, include=['lengths'])['lengths']):,} steps"
        expect(board.locator(".part-title span")).to_have_text(tally)
    assert "steps" not in figure.locator(".scrubber").text_content()


@pytest.mark.parametrize("name", ["returns", "policy-evaluation", "policy-and-value-iteration"])
def test_a_phone_cuts_no_table(revisit, name):
    page = revisit(f"/lessons/{name}", **DARK_PHONE)
    for figure in page.locator(".figure:visible").all():
        settle(figure)
    spills = page.locator(".lesson-table").evaluate_all(
        "(all) => all.map((s) => s.scrollWidth - s.clientWidth)"
    )
    assert spills == [0]


def test_one_link_follows_another_while_a_cell_is_explained(revisit):
    page = revisit("/lessons/policy-evaluation")
    settle(page.locator("#figure-1")).get_by_role("button", name="Forward one").click()
    figures = [page.locator(f"#figure-{number}") for number in (1, 2)]
    links = [settle(figure).get_by_role("link").get_attribute("href") for figure in figures]
    # The second world has fewer actions than the first one's explanation speaks of.
    for link, cell in zip(links, ("[3, 2]", "[0, 5]"), strict=True):
        page.goto(link)
        expect(page.locator(".inspector h2")).to_contain_text(cell)
        expect(page.locator(".explanation")).to_have_attribute("aria-busy", "false")
