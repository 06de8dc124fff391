"""Lesson 1's explorers show what its prose says that they show."""

from functools import partial

from knnviz.scene.marks import plain
from tests.course.views import view_of
from tests.scenes import keys, mark

view = partial(view_of, "01")


def test_between_the_moons_the_winner_depends_on_k():
    assert set(mark(view(0), "winners", "clear").classes) == {0, 1}


def test_the_nearest_neighbour_breaks_the_tie_wherever_the_query_goes():
    assert "2 each. It goes to class 1" in plain(view(1).caption)
    assert "2 each. It goes to class 0" in plain(view(1, query=(0.1, 0.5)).caption)


def test_four_points_on_the_grid_tie_for_three_places():
    assert len(keys(view(2), "plane", "ring")) == 3
    assert keys(view(2), "plane", "outsider") == ["55"]


def test_weights_let_the_same_neighbours_elect_another_class():
    weighted, equal = view(3), view(3, weights="uniform")
    assert keys(weighted, "plane", "ring") == keys(equal, "plane", "ring")
    assert "to class 1" in plain(weighted.caption) and "to class 0" in plain(equal.caption)
    assert len(mark(weighted, "winners", "tied").classes) == 0


def test_it_takes_three_new_triangles_to_overturn_the_vote():
    assert view(4).panel("plane").paint == ("edits", "add 1")
    added = [["add 1", [[x, 3]]] for x in (2, 2.5, 3)]
    verdicts = [plain(view(4, edits=added[:count]).caption).split(". ")[1] for count in range(4)]
    assert verdicts == [
        "The vote is unanimous: class 0.",
        "The vote goes to class 0, by 4 to 1.",
        "The vote goes to class 0, by 3 to 2.",
        "The vote goes to class 1, by 3 to 2.",
    ]
