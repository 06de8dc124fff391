"""The distance explorer's views and handles in a real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.harness import Stage


def test_views_follow_p_and_their_handles(browser, lab):
    with lab.opened(browser, lab.write("import knnviz as kv\nkv.explore('distance')")) as page:
        stage = Stage(page)
        assert "a circle" in stage.caption
        expect(stage.control("Dataset")).to_be_hidden()

        stage.choose("View", "Terms")
        stage.press("End")
        assert "25 to the power 1/2 is 5" in stage.caption
        with stage.changing():
            stage.root.get_by_label("Point B").press("ArrowRight")
        assert "25.81 to the power 1/2" in stage.caption  # 4.1² + 3²

        stage.choose("View", "Triangle")
        assert "No shortcut" in stage.caption
        stage.nudge("p", -4)
        assert "The triangle inequality fails" in stage.caption

        stage.choose("View", "Scaling")
        expect(stage.control("Dataset")).to_be_visible()
        before = stage.ringed_rows()
        stage.drag_query(0.7, 0.35)
        assert len(before) == 5 and set(before).isdisjoint(stage.ringed_rows())
