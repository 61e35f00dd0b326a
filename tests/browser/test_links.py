"""Links, embedding, and a server that is busy, gone or behind a prefix."""

import json

from playwright.sync_api import expect

from tests.browser.driver import content_of, fragment
from tests.servers import Server

MAZE = {"map": ["....G", "###..", "S...."], "gamma": 0.9}
RUN = {"world": MAZE, "algorithm": {"name": "q_learning"}}


def test_a_link_reproduces_a_mid_run_edit_in_a_fresh_browser(open_run, open_lab, solve):
    lab = open_run(MAZE, "dyna_q")
    expect(lab.button("Episode length")).to_have_attribute("aria-pressed", "true")
    lab.seek(10)
    learned = lab.values()
    lab.click("Wall")
    lab.drag((1, 4))
    lab.click("Keep what was learned")
    assert lab.values()[2] == learned[2]
    lab.seek(15)
    lab.click("Inspect", "Action values")
    lab.drag((2, 0))
    link = lab.share()

    other = open_lab(link)
    assert (other.update, other.values(), other.words()) == (lab.update, lab.values(), lab.words())
    expect(other.button("Action values")).to_have_attribute("aria-pressed", "true")
    expect(other.page.locator(".inspector h2")).to_contain_text("[2, 0]")
    other.seek(5)
    assert other.words()[1][4] != "wall"
    other.click("Skip to the end")
    run = content_of(link)["run"]
    assert "planning_steps" in run["algorithm"] and "slip" in run["world"]
    assert other.values() == solve(**run)["values"]


def test_a_bad_link_says_so_and_leaves_the_drawing_alone(lab, server):
    lab.click("Wall")
    lab.drag((0, 0))
    drawing = lab.words()
    for bad, said in {
        fragment({"run": RUN})[:-9]: "damaged",
        "#v9.AAAA": "format v9",
        fragment({"run": {"world": {"map": 7}}}): "must be a list of rows",
        fragment({"run": {"world": {"map": ["SG"], "actions": ["fly"]}}}): "no action “fly”",
        fragment({"run": {}}): "has no world",
        fragment({"design": {}}): "for another page",
        fragment({"run": RUN | {"algorithm": {"name": "dqn"}}}): "no algorithm named “dqn”",
        fragment({"run": RUN, "title": " " * 20_000_000}): "more than 8 MB",
        fragment({"run": RUN | {"world": {"map": ["S..", ".G"]}}}): "Row 1",
    }.items():
        lab.page.goto(f"{server}/{bad}")
        expect(lab.page.get_by_role("alert")).to_contain_text(said, ignore_case=True)
    lab.page.goto(server)
    lab.settle()
    assert lab.words() == drawing


def test_names_stay_text(open_lab):
    name = "<img src=x><b>$\\alpha$"
    lab = open_lab("/" + fragment({"title": name, "run": RUN | {"world": {"map": [["S", name]]}}}))
    expect(lab.page.locator(".picker strong").first).to_have_text(name)
    expect(lab.page.get_by_role("alert")).to_contain_text("<img src=x><b>")
    assert lab.page.locator("main img, main b").count() == 0


def test_an_embedded_page_hides_parts_and_saves_nothing(open_lab):
    lab = open_lab("/?embed&hide=pickers,curves,inspector" + fragment({"run": RUN}))
    assert lab.page.locator("header, .picker, .progress, .why").count() == 0
    lab.click("Wall")
    lab.drag((0, 0))
    lab.click("Forward one episode")
    assert lab.update > 0
    assert lab.page.evaluate("localStorage.length") == 0


def test_under_a_prefix_the_pages_link_up_and_a_run_outlasts_a_restart(
    open_lab, start_server, solve
):
    first = start_server("--prefix", "/lab")
    lab = open_lab(f"{first.url}/{fragment({'run': RUN})}")
    lab.seek(7)
    assert lab.share().startswith(f"{first.url}/#v1.")
    first.stop()
    lab.button("Forward one episode").click()
    expect(lab.page.locator(".messages")).to_contain_text("Reconnecting")
    with Server("--prefix", "/lab", "--port", first.port):
        lab.settle()
        expect(lab.page.locator(".messages")).not_to_contain_text("Reconnecting")
        eight = {"name": "q_learning", "episodes": 8}
        assert lab.values() == solve(world=MAZE, algorithm=eight)["values"]

        page = lab.page
        assert page.goto(f"{first.url}/no/such/page").status == 404
        page.get_by_role("link", name="the lessons").click()
        page.get_by_role("link", name="MDPs and policies").click()
        page.locator("#figure-1").scroll_into_view_if_needed()
        page.get_by_role("link", name="Open in the playground").first.wait_for()
        links = page.locator("a[href]").evaluate_all("(all) => all.map(({ href }) => href)")
        assert [link for link in links if not link.startswith(first.url)] == []


def test_a_busy_server_is_explained_and_asked_again(lab):
    page, busy = lab.page, {"detail": "The server is busy."}
    refusal = {"type": "error", "status": 503, "retry_after": 0.3, **busy}
    asked = []

    def refuse_the_first(socket):
        server = socket.connect_to_server()

        def relay(message):
            asked.append(message)
            socket.send(json.dumps(refusal)) if len(asked) == 1 else server.send(message)

        socket.on_message(relay)

    headers = {"Retry-After": "1"}
    page.route(
        "**/api/presets", lambda r: r.fulfill(status=503, json=busy, headers=headers), times=1
    )
    page.route_web_socket("**/ws/run", refuse_the_first)
    page.reload()
    page.locator("#page > .notice", has_text="The server is busy.").wait_for()
    lab.click("Forward one sweep")
    assert asked[0] == asked[1]
    assert lab.values()[0] == [-0.04, -0.04, -0.04, 1]


def test_a_link_is_copied_where_plain_http_leaves_no_clipboard(lab):
    lab.page.evaluate("delete Navigator.prototype.clipboard")
    lab.click("Share", "Copy link")
    expect(lab.button("Copied")).to_be_visible()
    link = lab.page.get_by_label("Link", exact=True).input_value()
    lab.page.set_content("<textarea autofocus></textarea>")
    lab.page.locator("textarea").press("ControlOrMeta+V")
    expect(lab.page.locator("textarea")).to_have_value(link)


def test_a_link_names_a_preset_as_a_request_does(open_run, server, solve):
    lab = open_run("cliff", "exact")
    assert lab.values() == solve(world="cliff")["values"]
    expect(lab.page.locator(".picker").first).to_contain_text("Cliff walk")
    changed = {"preset": "cliff", "gamma": 0.5}
    lab.page.goto(f"{server}/{fragment({'run': {'world': changed}})}")
    expect(lab.page.get_by_label("Discount γ", exact=True)).to_have_value("0.5")
    lab.settle()
    assert lab.values() == solve(world=changed)["values"]
    lab.page.goto(f"{server}/{fragment({'run': {'world': 'gambler'}})}")
    expect(lab.page.get_by_label("Goal", exact=True)).to_have_value("100")
