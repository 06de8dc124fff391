"""The build explorer in JupyterLab."""

import re

from playwright.sync_api import expect

from tests.browser.harness import Stage

LIT = re.compile("knnviz-lit")


def test_stepping_hovering_and_changing_the_tree(browser, lab):
    with lab.opened(browser, lab.write("import knnviz as kv\nkv.explore('build')")) as page:
        stage = Stage(page)
        for _ in range(3):
            stage.click("Next step")
        assert "x₂ = −0.82" in stage.caption
        page.mouse.move(*stage.spot(0.9, 0.1))
        expect(stage.mark("tree", "node2")).to_have_class(LIT)
        stage.mark("numbers", "Sorted by x₂ 3:1").hover()
        expect(stage.mark("plane", "ring46")).to_have_class(LIT)
        stage.choose("Tree", "Ball tree")
        assert "Row 81 is the farthest from c1" in stage.caption
