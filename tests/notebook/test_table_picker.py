import datetime

import pytest

import knnviz as kv
from knnviz.scene.marks import plain

FRUIT = "id,mass,width,<b>kind</b>\n" + "".join(
    f"{row + 1},{100 + 7 * row}.5,{5 + row % 3}.1,{['pomme', '柠檬'][row % 2]}\n"
    for row in range(12)
)


def upload(picker, name, text):
    content, now = memoryview(text.encode()), datetime.datetime.now(datetime.UTC)
    picker.upload.value = [
        dict(name=name, type="", size=len(content), content=content, last_modified=now)
    ]


def test_until_a_file_is_chosen_it_shows_the_example_and_writes_nothing(tmp_path):
    assert kv.choose_table("iris", tmp_path).dataset is kv.load_dataset("iris")
    assert not list(tmp_path.iterdir())


def test_an_upload_and_its_choices_survive_a_rerun(tmp_path):
    picker = kv.choose_table(folder=tmp_path)
    upload(picker, "fruit.csv", FRUIT)
    assert picker.dataset.feature_names == ("mass", "width")
    assert "&lt;b&gt;kind" in picker.report.value
    picker.features.value = ["width"]
    again = kv.choose_table(folder=tmp_path).dataset
    assert (again.feature_names, again.class_names) == (("width",), ("pomme", "柠檬"))


def test_an_upload_overwrites_nothing_and_stays_in_the_folder(tmp_path):
    (tmp_path / "fruit.csv").write_bytes(b"precious")
    picker = kv.choose_table(folder=tmp_path)
    for name in ["fruit.csv", "fruit.csv", "../fruit.csv"]:
        upload(picker, name, FRUIT)
    assert (tmp_path / "fruit.csv").read_bytes() == b"precious"
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == [
        "_fruit.csv",
        "fruit (2).csv",
        "fruit.csv",
    ]


def test_explorers_follow_the_form_through_a_question_and_its_answer(tmp_path):
    picker = kv.choose_table(folder=tmp_path)
    explorer = kv.explore("search", dataset=picker.live)
    upload(
        picker,
        "numbers.csv",
        "a,b,c\n" + "".join(f"{n % 2},{n * 1.5},{n % 3}\n" for n in range(12)),
    )
    assert "Choose the label" in plain(explorer.session.run[0].caption)
    picker.label.value = "a"
    assert picker.dataset.feature_names == ("b", "c")
    assert "of 12 measured" in plain(explorer.session.run[0].counters)


@pytest.mark.parametrize("damage", ["delete", "rename column", "garble choices"])
def test_a_saved_choice_that_no_longer_holds_is_an_error_not_the_example(tmp_path, damage):
    upload(kv.choose_table(folder=tmp_path), "fruit.csv", FRUIT)
    if damage == "delete":
        (tmp_path / "fruit.csv").unlink()
    elif damage == "rename column":
        (tmp_path / "fruit.csv").write_text(FRUIT.replace("mass", "weight"), encoding="utf-8")
    else:
        (tmp_path / "knnviz-choices.jsonl").write_text("{", encoding="utf-8")
    picker = kv.choose_table(folder=tmp_path)
    with pytest.raises(ValueError, match=r"fruit\.csv|damaged"):
        kv.explore("search", dataset=picker.live)
    upload(picker, "new.csv", FRUIT)
    assert len(kv.choose_table(folder=tmp_path).dataset.X) == 12
