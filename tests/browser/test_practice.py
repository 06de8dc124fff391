from playwright.sync_api import expect

from knnviz.explorers.practice import problem
from tests.browser.harness import Stage

CELL = "import knnviz as kv\nkv.explore('practice', topic='kd_search')"


def test_a_problem_by_mouse_and_by_keyboard(browser, lab):
    first, second, third, *rest = problem("kd_search", 1)
    with lab.opened(browser, lab.write(CELL)) as page:
        stage = Stage(page)
        status, counters = stage.root.get_by_role("status"), stage.root.locator(".knnviz-counters")

        with stage.changing():  # the wrong cell, in the picture
            stage.mark("plane", f"target{1 - first.right}").click()
        assert stage.step == 0 and stage.caption.startswith("Not quite.")
        stage.click("Play")
        expect(status).to_contain_text("Your move.")
        with stage.changing():
            stage.mark("move", f"choice{second.right}").click()
        assert stage.step == 1 and stage.caption.startswith("Right.")

        stage.press("Space")  # plays the search, as far as the next question
        expect(status).to_contain_text("Prune, or visit?")
        expect(stage.root.get_by_role("button", name="Play")).to_have_attribute(
            "aria-pressed", "false"
        )
        for question in [third, *rest]:
            expect(status).to_contain_text("Your move.")
            step = stage.step
            with stage.changing():
                for key in [*["Tab"] * (1 + question.right), "Enter"]:
                    page.keyboard.press(key)
            assert stage.step == step and stage.caption.startswith("Right.")
            expect(stage.root).to_be_focused()
            page.keyboard.press("End")
        expect(status).to_contain_text("You scored 4 of 5.")

        with stage.changing():
            page.keyboard.press("Tab")
            page.keyboard.press("Enter")
        assert stage.step == 0 and stage.caption.startswith("Your move.")
        expect(counters).to_have_text("Score 0 of 5 · 5 questions to go")
        expect(stage.control("Seed")).to_contain_text("2")
