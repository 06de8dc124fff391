from tests.browser.harness import Stage
from tests.strokes import FORMS, written


def test_a_digit_is_drawn_picked_and_joined_from_dots(lab, browser):
    with lab.opened(browser, lab.write("import knnviz as kv\nkv.explore('digits')")) as page:
        stage = Stage(page)
        for stroke in written(FORMS[5][1]):
            spots = [stage.spot(x, y, "pad") for x, y in [*stroke[::5], stroke[-1]]]
            page.mouse.move(*spots[0])
            with stage.changing():
                page.mouse.down()
                for spot in spots:
                    page.mouse.move(*spot)
                page.mouse.up()
        assert "your drawing" in stage.caption and "class 5" in stage.caption

        def enter(name):
            with stage.changing():
                stage.root.get_by_role("button", name=name).press("Enter")

        enter("An image of 6")
        assert "other image" in stage.caption and "class 6" in stage.caption
        with stage.changing():
            stage.explorer.get_by_role("checkbox").press("Space")
        enter("Dot: top centre")
        enter("Dot: bottom centre")
        assert "your drawing" in stage.caption and "class 1" in stage.caption
