"""Lesson 7's views show what its prose says that they show."""

from knnviz.scene.marks import plain
from tests.course.views import captions
from tests.lessons import explorers_of


def test_two_descents_reach_a_cell_that_happens_to_be_enough():
    said = captions(explorers_of("07")[0])
    assert "upper side" in said[1] and "left side (25 points)" in said[2]
    assert said[-1].startswith("Right, this time. The nearest 3 are rows 14, 96 and 47")


def test_the_map_opens_on_a_wrong_answer():
    assert "kept row 4 at 2.02 and missed row 51" in captions(explorers_of("07")[1])[0]


def test_one_backtrack_mends_it_and_one_prune_saves_half():
    said = captions(explorers_of("07")[2])
    backtrack, prune = (words for words in said if words.startswith(("Backtrack", "Prune")))
    assert backtrack.startswith("Backtrack. This cell is 0.42 away")
    assert prune.startswith("Prune. This cell is 7.82 away") and "50 points" in prune
    assert "row 51" in said[-1]


def test_the_deeper_tree_measures_18_points():
    explorer = explorers_of("07")[3]
    assert {"Backtrack.", "Prune."} <= {said.split()[0] for said in captions(explorer)}
    assert plain(explorer.steps[-1].counters).startswith("18 of 100 measured")
