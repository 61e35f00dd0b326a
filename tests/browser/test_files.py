import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.driver import fragment, serious_violations

CORRIDOR = {"world": {"map": ["S..G"]}, "algorithm": {"name": "value_iteration"}}


def open_tool(lab, name):
    lab.button("File").click()
    lab.page.get_by_text(name).click()
    lab.page.get_by_role("dialog").wait_for()


def hand_over(lab, how, text):
    """Pastes text, or drops it as a file, on the page."""
    script = """([how, text]) => {
      const data = new DataTransfer();
      if (how === "paste") data.setData("text/plain", text);
      else data.items.add(new File([text], "lake.txt"));
      const options = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
      document.body.dispatchEvent(new (how === "paste" ? ClipboardEvent : DragEvent)(how, options));
    }"""
    lab.page.evaluate(script, [how, text])


def test_a_pasted_map_is_asked_about_and_a_failed_import_changes_nothing(lab):
    before = lab.words()
    hand_over(lab, "paste", "S..\n.G")
    expect(lab.page.get_by_role("alert")).to_contain_text("Row 1 ('.G') has 2 cells")
    expect(lab.button("Import")).to_be_disabled()
    lab.click("Close")
    assert lab.words() == before

    hand_over(lab, "paste", "SXG\n..1")
    lab.page.get_by_label("Meaning of X").select_option("wall")
    lab.settle()
    expect(lab.button("Import")).to_be_disabled()
    lab.page.get_by_label("Meaning of 1").select_option("exit")
    lab.fill("Reward of 1", 5)
    assert serious_violations(lab.page) == []
    lab.click("Import")
    lab.press("End")
    assert lab.values() == [[pytest.approx(4.05), None, 0], [4.5, 5, 0]]
    lab.press("Control+z")
    assert lab.words() == before


def test_a_dropped_file_names_the_world_and_says_what_was_assumed(lab):
    hand_over(lab, "drop", "\ufeffSFF\r\nFHG\r\n")
    expect(lab.page.get_by_role("dialog")).to_contain_text("slippery FrozenLake")
    lab.click("Import")
    assert lab.shape == (2, 3)
    expect(lab.page.locator(".picker").first).to_contain_text("lake")


def test_a_run_leaves_as_a_file_or_a_command_and_comes_back(open_lab):
    run = {"world": {"map": ["S.", ".G"], "slip": 0.2}, "algorithm": {"name": "sarsa"}, "seed": 5}
    lab = open_lab("/" + fragment({"run": run}))
    lab.press("End")
    values = lab.values()
    open_tool(lab, "Export…")
    lab.click("Code")
    command = lab.page.get_by_label("The export").input_value()
    environment = os.environ | {"no_proxy": "127.0.0.1"}
    assert json.loads(subprocess.check_output(command, shell=True, env=environment))["values"] == (
        values
    )
    lab.click("JSON")
    lab.page.get_by_label("Content").select_option("run")
    file = lab.save("Download")

    other = open_lab()
    open_tool(other, "Import…")
    with other.page.expect_file_chooser() as chooser:
        other.button("Choose a file…").click()
    chooser.value.set_files(file)
    other.click("Import")
    other.press("End")
    assert other.values() == values


def test_pictures_tables_and_the_animation_show_the_moment(open_lab):
    title = '<b>R&D</b> "x"\x01'
    lab = open_lab("/" + fragment({"title": title, "run": CORRIDOR, "at": {"count": 2}}))
    open_tool(lab, "Export…")
    assert serious_violations(lab.page) == []
    svg = ElementTree.parse(lab.save("Download SVG")).getroot()
    texts = [text.text for text in svg.findall("{*}text")]
    assert {title[:-1] + " ", "Value iteration, sweep 2", "0.900", "1.000"} <= set(texts)
    assert "0.810" not in texts
    png = Image.open(lab.save("Download PNG"))
    assert png.size == (3 * int(svg.get("width")), 3 * int(svg.get("height")))

    lab.click("Table")
    assert lab.save("Download").read_bytes() == b"0.0,0.9,1.0,0.0\r\n"
    lab.page.get_by_label("Moment", exact=True).select_option("end")
    assert lab.save("Download").read_bytes() == b"0.81,0.9,1.0,0.0\r\n"

    lab.click("Animation")
    gif = Image.open(lab.save("Download GIF"))
    assert gif.n_frames == 3
    x, y = 200, 120  # in the second cell, which the second sweep colours
    first = gif.convert("RGB").getpixel((x, y))
    gif.seek(2)
    shown = png.getpixel((3 * x, 3 * y))[:3]
    assert gif.convert("RGB").getpixel((x, y)) == pytest.approx(shown, abs=8)
    assert first != pytest.approx(shown, abs=50)
    assert lab.values() == [[0, 0.9, 1, 0]]
