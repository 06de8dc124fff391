"""What an explorer says, step by step."""

from knnviz.scene.marks import plain


def captions(explorer):
    return [plain(scene.caption) for scene in explorer.steps]
