"""A table of one's own, uploaded through the form in a real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.harness import Stage

FRUIT = """\
width,height,ripe,fruit
1.0,1.5,no,plum
1.5,1.0,no,plum
4.0,4.5,yes,melon
8.5,9.0,no,melon
9.0,8.5,yes,melon
"""


def test_an_explorer_follows_an_upload_and_a_change_of_label(browser, lab, tmp_path):
    (tmp_path / "fruit.csv").write_text(FRUIT, "utf-8")
    # A folder of its own, since the form remembers its choice and other tests share the lab.
    (lab.folder / "form").mkdir()
    notebook = lab.write(
        "import knnviz as kv\nmine = kv.choose_table(folder='form')\nmine",
        "kv.explore('vote', dataset=mine.live, k=5)",
    )
    with lab.opened(browser, notebook) as page:
        caption = Stage(page).root.get_by_role("status")
        label = page.get_by_label("Label", exact=True)
        expect(caption).to_contain_text("class_")
        expect(label).to_be_hidden()  # the example has no columns to choose from

        with page.expect_file_chooser() as chooser:
            page.locator(".widget-upload").click()
        chooser.value.set_files(tmp_path / "fruit.csv")
        label.select_option(label="fruit")
        expect(caption).to_contain_text("goes to melon, by 3 to 2")
        expect(page.get_by_text("fruit.csv: 5 points")).to_be_visible()
        assert (lab.folder / "form" / "fruit.csv").read_text("utf-8") == FRUIT

        label.select_option(label="ripe")
        expect(caption).to_contain_text("goes to no, by 3 to 2")
