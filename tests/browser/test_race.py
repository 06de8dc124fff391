from knnviz.search.indexes import INDEXES
from tests.browser.harness import Stage


def ringed(stage, lane):
    rings = stage.panel(lane).locator('[data-key^="ring"]')
    return rings.evaluate_all("all => all.map(e => e.dataset.key)")


def test_the_query_of_any_lane_moves_all_five(lab, browser):
    with lab.opened(browser, lab.write("import knnviz as kv\nkv.explore('race')")) as page:
        stage = Stage(page)
        assert stage.caption.startswith("Ready.")
        stage.press("End")
        before = ringed(stage, "brute")
        stage.panel("ball_tree").get_by_label("Query point").hover()
        with stage.changing():
            page.mouse.down()
            page.mouse.move(*stage.spot(0.8, 0.7, "ball_tree"), steps=4)
            page.mouse.up()
        with stage.changing():
            stage.panel("partial").get_by_label("Query point").press("Shift+ArrowUp")
        after = ringed(stage, "brute")
        assert len(after) == 5 and not set(before) & set(after)
        assert all(ringed(stage, lane) == after for lane in INDEXES)
        assert stage.caption.startswith(f"All five find rows {after[0].removeprefix('ring')},")
