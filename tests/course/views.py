"""A lesson's explorer, with the changes that its prose asks the reader to make."""

from knnviz.explorers.session import Session
from tests.lessons import explorers_of


def view_of(lesson, place, **changes):
    """The last step. The lesson's own explorer, which other tests share, stays as it was."""
    opened = explorers_of(lesson)[place].session
    return Session(opened.explorer, opened.datasets, opened.values | changes).run[-1]
