from knnviz.scene.marks import plain
from tests.lessons import explorers_of


def test_the_tour_opens_on_a_search_that_prunes_and_backtracks():
    search, boundary, _ = explorers_of("00")
    openings = {plain(scene.caption).split(".")[0] for scene in search.steps}
    assert {"Prune", "Backtrack"} <= openings
    assert boundary.values["k"] == 1
