"""Check, in a real browser."""

import numpy as np
from playwright.sync_api import expect
from studio_rig import (
    hold,
    press,
    taught,
    visit,
)

from inkgraph.model.recogniser import to_examples
from inkgraph.tasks.teach.sample import ALPHABET, handwrite, sample_examples


def test_check_leads_to_a_wrong_label_and_mends_it(page, server):
    stray = to_examples([handwrite(ALPHABET["star"], np.random.default_rng(3))], ["tick"])
    hold(server, sample_examples() + stray)
    visit(page, "Check")
    press(page, "1 example of “tick” read as “star”")
    expect(page.get_by_role("status").locator(".example")).to_have_count(1)
    press(page, "Move to “star”")
    expect(page.locator(".verdict strong")).to_have_text("100%")
    assert taught(server)[-1] == "star"


def test_the_user_chooses_which_label_of_a_drawing_stays(page, server):
    examples = sample_examples()
    hold(server, to_examples([examples[-1].drawing], ["star"]) + examples)
    visit(page, "Check")
    press(page, "Keep as “tick”")
    expect(page.get_by_text("Nothing looks wrong")).to_be_visible()
    assert taught(server) == [example.label for example in examples]
