"""From input event to painted result, in a real JupyterLab and a real exported deck."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Browser, Locator, Page, expect

from benchmarks.bare_pyodide import write_bare_page
from benchmarks.library import Row, compared
from knnviz.explorers.registry import EXPLORERS
from tests.browser.harness import PATIENCE_MS, Lab, Stage, chromium

HERE = Path(__file__).parent
PRELUDE = f"import sys; sys.path.append({str(HERE)!r})\nimport knnviz as kv\nfrom peers import *\n"
USUAL, BARE = "interact + DecisionBoundaryDisplay", "bare anywidget"
OWN_DATA = ("digits", "practice", "regression")  # these take no table of any size


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, Lab(Path(folder)) as lab:
        for group in (decision_map, explorers, stepping, deck):
            yield from group(browser, lab)


@contextmanager
def showing(browser: Browser, lab: Lab, *cells: str) -> Iterator[Page]:
    with lab.opened(
        browser, lab.write(PRELUDE, *cells, "print('all', 'run')"), size=(1440, 900)
    ) as page:
        page.get_by_text("all run").wait_for(state="attached")
        page.add_script_tag(path=HERE / "page.js")
        yield page


def timed(name: str, *arguments: Locator | int) -> float:
    page = arguments[0].page
    arguments[0].scroll_into_view_if_needed()
    page.wait_for_timeout(300)  # for scrolling, and the fetching of steps, to end
    given = [a.element_handle() if isinstance(a, Locator) else a for a in arguments]
    return page.evaluate(f"given => timing.{name}(...given)", given)


def time_drag(stage: Stage, backlog: bool = False) -> float:
    handle = stage.root.locator(".knnviz-handle").first
    panel = stage.root.locator(".knnviz-panel:has(.knnviz-handle)").first
    handle.hover()
    stage.page.mouse.down()
    seconds = (
        timed("backlog", stage.root, panel) if backlog else timed("drag", stage.explorer, panel, 31)
    )
    stage.page.mouse.up()
    return seconds


def time_bare(page: Page) -> float:
    return timed("drag", page.locator(".peer"), page.locator(".peer svg"), 31)


def at_last_step(page: Page) -> Stage:
    stage = Stage(page)
    stage.press("End")
    return stage


def decision_map(browser: Browser, lab: Lab) -> Iterator[Row]:
    for count in (200, 2000):
        ours = f"kv.explore('boundary', **map_controls({count}))"
        with showing(browser, lab, f"usual_map({count})", ours) as page:
            roots = Stage(page).explorer, page.locator(".peer")
            for label, moves, target in [("Dataset", 9, 5), ("k", 15, 8), ("p", 5, 5)]:
                named = page.get_by_text(label, exact=True)
                times = [
                    timed(
                        "control",
                        root,
                        root.locator(".widget-inline-hbox").filter(has=named),
                        moves,
                    )
                    for root in roots
                ]
                yield compared(f"Decision map: {label}", f"{count:,} points", USUAL, *times, target)


def explorers(browser: Browser, lab: Lab) -> Iterator[Row]:
    """At the last step, which is the fullest picture. Of the controls, the slowest is reported."""
    for count, within in [(200, 2), (2000, 4)]:
        for name in EXPLORERS:
            if name in OWN_DATA and count > 200:
                continue
            data, size = (
                ("", "its own data")
                if name in OWN_DATA
                else (f"dataset=samples({count})", f"{count:,} points")
            )
            with showing(browser, lab, "BareWidget()", f"kv.explore({name!r}, {data})") as page:
                stage, times = at_last_step(page), {}
                bare = time_bare(page)
                if stage.root.locator(".knnviz-handle").count():
                    yield compared(f"Drag: {name}", size, BARE, time_drag(stage), bare, 1 / within)
                if name == "search":  # the move in flight, then the last: two trips are no backlog
                    late = time_drag(stage, backlog=True)
                    yield compared(
                        "Release to rest: search", size, BARE, late, bare, 1 / (2 * within)
                    )
                controls = stage.explorer.locator(".knnviz-controls > *")
                # The map's other controls have a peer of their own.
                for control in (stage.control("Weights") if name == "boundary" else controls).all():
                    if control.is_visible() and not control.locator("[disabled]").count():
                        moves = control.locator("button").count() or (
                            2 if control.get_by_role("checkbox").count() else 7
                        )
                        label = (
                            control.locator("label").filter(visible=True).first.inner_text().strip()
                        )
                        times[label] = timed("control", stage.explorer, control, moves)
                if times:
                    worst = max(times, key=times.__getitem__)
                    yield compared(
                        f"Slowest control: {name}",
                        f"{size}: {worst}",
                        BARE,
                        times[worst],
                        bare,
                        1 / within,
                    )


def stepping(browser: Browser, lab: Lab) -> Iterator[Row]:
    for count, index in [(200, "kd_tree"), (2000, "brute")]:
        with showing(
            browser, lab, f"kv.explore('search', dataset=samples({count}), index={index!r})"
        ) as page:
            stage = Stage(page)
            expect(stage.root).to_have_attribute("data-loaded", "true", timeout=PATIENCE_MS)
            for work, scrub in [("Next step, every frame", 0), ("Scrub, every frame", 1)]:
                idle, busy = timed("frames", stage.root, scrub)
                case = f"{index}, {count:,} points"
                yield Row(
                    work, case, "an idle frame", busy, idle, "no dropped frames", busy < 1.02 * idle
                )


def deck(browser: Browser, lab: Lab) -> Iterator[Row]:
    bare_page, deck_page = lab.folder / "bare.html", lab.folder / "deck.html"
    write_bare_page(bare_page)
    for count in (200, 2000):
        cell = f"kv.explore('search', dataset=samples({count}))"
        notebook = lab.folder / lab.write(PRELUDE + cell)
        export = [sys.executable, "-m", "knnviz", "slides", notebook, "-o", deck_page]
        subprocess.run(export, check=True, capture_output=True)
        with showing(browser, lab, cell) as page:
            in_lab = time_drag(at_last_step(page))
        with browser.new_page(viewport=dict(width=1280, height=720)) as page:
            page.goto(deck_page.as_uri())
            page.add_script_tag(path=HERE / "page.js")
            in_deck = time_drag(at_last_step(page))
        yield compared("Drag in a deck", f"{count:,} points", "JupyterLab", in_deck, in_lab, 1)
    ready = {
        deck_page: "document.querySelector('[data-live=true]')",
        bare_page: "document.title === 'ready'",
    }
    starts = [[time_start(browser, *case) for case in ready.items()] for _ in range(3)]
    medians = map(statistics.median, zip(*starts, strict=True))
    yield compared(
        "A deck becoming live", "one explorer", "bare Pyodide + NumPy", *medians, 1 / 1.3
    )


def time_start(browser: Browser, path: Path, is_ready: str) -> float:
    with browser.new_page() as page:
        began = perf_counter()
        page.goto(path.as_uri())
        page.wait_for_function(is_ready, timeout=PATIENCE_MS, polling=20)
        return perf_counter() - began
