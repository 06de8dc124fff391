"""Lesson 9's explorers show what its prose says that they show."""

from knnviz.scene.marks import plain
from knnviz.search.indexes import INDEXES
from tests.lessons import explorers_of
from tests.scenes import mark
from tests.strokes import FORMS, written


def margin(race):
    """How many times more work the cheaper scan does than the dearest tree."""
    scene = race.steps[-1]
    costs = [int(mark(scene, "board", f"{name} count").text.replace(",", "")) for name in INDEXES]
    return min(costs[:2]) / max(costs[2:])


def test_the_trees_win_the_race_and_by_more_on_more_points():
    race = explorers_of("09")[0]
    assert any("already hold" in plain(scene.caption) for scene in race.steps)
    assert 1 < margin(race) < 2
    race.controls["dataset"].label = "1,000 points"
    assert margin(race) > 4


def test_the_digits_are_recognised_and_can_be_fooled_as_suggested():
    digits = explorers_of("09")[1]
    assert "unanimous: class 3" in plain(digits.steps[0].caption)

    def winner(form):
        digits.set(strokes=[["pen", stroke.tolist()] for stroke in written(form)])
        return plain(digits.steps[0].caption).rpartition("class ")[2][0]

    assert winner(FORMS[7][1]) == "7"
    assert winner("0 0 56 0, 28 100") != "7"
    assert winner(FORMS[8][1]) != "8"
