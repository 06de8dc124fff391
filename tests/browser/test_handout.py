"""A handout on paper: key steps, and problems with their answers apart."""

import pytest

import knnviz as kv
from knnviz.cli import main
from knnviz.explorers.practice import worksheet
from knnviz.export.multiples import key_steps
from knnviz.scene.marks import plain
from tests.browser.exported import code, notebook, opened, serious_faults, text


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    source = notebook(
        folder / "talk.ipynb",
        text("# A talk on $k$", "slide"),
        code("import knnviz as kv\nprint('set-up')", "skip"),
        text("Long prose.\n\n<details><summary>Why?</summary>Because.</details>", "notes"),
        code("kv.explore('search', k=3)", "slide"),
        code("kv.explore('practice', topic='kd_search', seed=4)", "slide"),
    )
    main(["handout", str(source), "-o", str(folder / "handout.html")])
    with opened(browser, folder / "handout.html") as page:
        yield page


def test_it_has_the_prose_and_nothing_to_operate(page):
    words = page.locator("main").inner_text()
    assert "Long prose." in words and "Because." in words and "k: 3" in words
    assert "set-up" not in words and "explore" not in words
    assert page.locator("main :is(input, select, button)").count() == 0
    assert not serious_faults(page)


def test_key_steps_stand_two_to_a_row_and_the_last_alone(page):
    run, figures = kv.explore("search", k=3).steps, page.locator(".knnviz-multiples").first
    steps = [*key_steps(run), len(run) - 1]
    for step, caption in zip(steps, figures.locator("figcaption").all_inner_texts(), strict=True):
        assert caption.startswith(f"Step {step + 1}")
        assert caption.endswith(plain(run[step].caption))
    *small, last = (image.bounding_box() for image in figures.locator("img").all())
    assert [box["y"] for box in small[::2]] == [box["y"] for box in small[1::2]]
    assert last["width"] > 1.9 * small[0]["width"]


def test_the_answers_begin_a_sheet_of_their_own_at_the_end(page):
    problems, answers = worksheet("kd_search", 4), page.locator("main > :last-child")
    assert answers.evaluate("e => getComputedStyle(e).breakBefore") == "page"
    for side, place in enumerate([page.locator(".knnviz-multiples").nth(1), answers]):
        assert place.locator("figcaption").all_inner_texts() == [
            f"Problem 1.{n} {plain(pair[side].caption)}" for n, pair in enumerate(problems, 1)
        ]
