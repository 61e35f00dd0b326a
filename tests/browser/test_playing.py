import pytest

from tests.browser.driver import serious_violations


def test_play_works_at_once_and_ends_on_the_published_values(lab):
    lab.page.get_by_label("Speed").fill("10")
    lab.click("Play")
    assert "converged" in lab.moment.inner_text()
    assert lab.values()[2] == pytest.approx([0.705, 0.655, 0.611, 0.388], abs=5e-4)
    assert lab.words()[2][0] == "0.71, up, start"
    assert serious_violations(lab.page) == []
