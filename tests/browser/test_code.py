"""The "Your code" page. Tests share one tab, since Python is slow to start."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from playwright.sync_api import expect

import bellmanlab as bl
from tests.browser.code import PATIENCE, CodePage
from tests.browser.driver import LAPTOP, Playground, fragment, serious_violations


@pytest.fixture(scope="module")
def coding(browser, server):
    with browser.new_context(reduced_motion="reduce", **LAPTOP) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.goto(f"{server}/code")
        yield CodePage(page)
    assert faults == []


def test_a_bug_is_found_opened_in_the_debugger_and_mended(coding):
    coding.button("See a bug being found").click()
    assert "You took the step limit for an ending" in coding.found()
    expect(coding.report).to_contain_text("In state 8 (row 2, column 0) you chose")
    yours, right = map(float, coding.report.locator("dd strong").all_inner_texts())
    assert serious_violations(coding.page) == []

    coding.button("Open in the debugger").click()
    expect(coding.page.get_by_role("dialog")).to_contain_text("Episode 355 · step 3,717")
    frame = coding.page.locator(".debugger-frame").element_handle().content_frame()
    expect(frame.locator(".finding .yours strong")).to_have_text(str(yours), timeout=PATIENCE)
    expect(frame.locator(".inspector")).to_contain_text(f"= {right}", timeout=PATIENCE)
    expect(frame.locator(".moment-name")).to_have_text("Episode 355")
    expect(frame.locator(".inspector .story")).to_contain_text("Episode 355. The agent took")
    coding.click("Close")

    coding.write(coding.code.replace("if terminated or truncated:", "if terminated:"))
    expect(coding.report).to_contain_text("You have changed the code since")
    assert "No mistake found" in coding.run()
    expect(coding.page.locator(".playback-moment")).to_contain_text("Episode 500")


def test_a_planner_is_written_into_its_dots(coding):
    coding.pick("Algorithm", "Value iteration")
    for line, answer in (
        (7, "sum(p * (r + V[s2]) for p, s2, r, _ in P[s][a])"),
        (16, "max(q.values())"),
    ):
        assert f"Look at line {line}" in coding.run()
        expect(coding.editor).to_be_focused()
        coding.page.keyboard.insert_text(answer)
    coding.write(coding.code.replace("r + V[s2]", "r + gamma * V[s]"))
    assert "It fails on a small world" in coding.run()
    expect(coding.page.locator(".table-pair figure")).to_have_count(2)


def test_a_world_too_large_for_the_browser_is_not_offered(coding):
    coding.page.locator(".picker").first.click()
    expect(coding.page.locator(".choice.worded", has_text="Taxi")).to_be_visible()
    expect(coding.page.locator(".choice", has_text="Car rental")).to_have_count(0)
    coding.press("Escape")


def test_an_endless_loop_can_be_stopped_and_an_error_marks_its_line(coding):
    coding.write("print('<b>begun</b>')\nwhile True: pass")
    coding.page.keyboard.press("Control+Enter")
    expect(coding.printed).to_have_text("<b>begun</b>", timeout=PATIENCE)
    (worker,) = coding.page.workers
    with worker.expect_event("close"):
        coding.click("Stop")
    coding.write("x = 1\ny = x / 0")
    assert "ZeroDivisionError" in coding.run()
    expect(coding.editor.locator(".cm-lintRange-error")).to_have_text("y = x / 0")


@pytest.fixture
def listener():
    """A server of the test's own, and the paths that it is asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


CONFINED = """
import js
def attempt(name, action):
    try: action()
    except Exception: print(name, "refused")
request = js.XMLHttpRequest.new()
request.open("GET", "%s", False)
attempt("request", request.send)
attempt("database", lambda: js.indexedDB.open("any"))
attempt("storage", lambda: js.localStorage)
print(js.origin)
"""


def test_a_program_has_no_network_and_no_storage(coding, listener):
    address, asked = listener
    coding.write(CONFINED % address)
    coding.run()
    expect(coding.printed).to_have_text("request refused database refused storage refused null")
    assert asked == []


def test_drafts_are_kept_and_a_link_does_not_run(visit, server):
    page = visit("/healthz")
    page.route("**/static/python/*", lambda request: request.abort())  # It is slow to start.
    page.goto(f"{server}/code#sarsa")
    coding = CodePage(page)
    coding.write("print('mine')")
    coding.press("Control+z")
    assert 'env.report("sarsa"' in coding.code
    coding.press("Control+y")
    link = coding.share()
    coding.pick("Algorithm", "Q-learning")
    coding.page.goto(f"{server}/lessons/sarsa-and-q-learning")
    coding.page.get_by_role("link", name="Write SARSA").click()
    expect(coding.editor).to_have_text("print('mine')")

    coding.page.goto(link)
    expect(coding.page.locator(".notice")).to_contain_text("came from a link")
    expect(coding.button("Run")).to_be_visible()
    expect(coding.report).to_contain_text("Write SARSA")
    coding.page.goto(f"{server}/code{fragment({'design': {'code': 1}})}")
    expect(coding.page.get_by_role("alert")).to_contain_text("It has no program")


def test_the_link_of_a_report_in_python_shows_both_tables(visit, server):
    env, V = bl.watch(bl.make({"map": ["S.G"], "gamma": 0.5})), [0.0, 0.8, 0.0]
    env.reset()
    env.step(env.unwrapped.actions.index("right"))
    V[0] += 0.5 * (V[1] - V[0])
    lab = Playground(visit(env.report("td_prediction", alpha=0.5, gamma=0.5).link(server)))
    assert lab.values()[0][:2] == [0.4, 0.8]
    expect(lab.page.locator(".finding .right strong")).to_have_text("0.2")
    lab.click("The right table")
    assert lab.values()[0][:2] == [0.2, 0.8]
