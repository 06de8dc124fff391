"""What the browser benchmarks put in a notebook: data, and the two peers."""

import anywidget
import numpy as np
from ipywidgets import Dropdown, IntSlider, SelectionSlider, interactive
from matplotlib import pyplot
from sklearn import datasets
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier

import knnviz as kv

EXPONENTS = [1, 1.25, 1.5, 2, 2.5, 3, 4, 6, np.inf]


def samples(count: int) -> Dropdown:
    """Twelve datasets of three kinds, so that no timed change finds its answer in a cache."""
    kinds = dict(
        moons=lambda seed: datasets.make_moons(count, noise=0.3, random_state=seed),
        blobs=lambda seed: datasets.make_blobs(count, centers=4, cluster_std=2, random_state=seed),
        circles=lambda seed: datasets.make_circles(
            count, noise=0.15, factor=0.5, random_state=seed
        ),
    )
    made = [
        (f"{kind} {seed}", make(seed)) for seed in range(41, 45) for kind, make in kinds.items()
    ]
    options = [(name, kv.Dataset.from_arrays(X, y, name)) for name, (X, y) in made]
    return Dropdown(options=options, description="Dataset")


def map_controls(count: int) -> dict:
    exponents = [(f"{p:g}", p) for p in EXPONENTS]
    return dict(
        k=IntSlider(4, 1, 50, description="k"),
        p=SelectionSlider(options=exponents, value=2, description="p"),
        dataset=samples(count),
    )


def usual_map(count: int) -> interactive:
    """The decision map as it is usually made."""

    def draw(k: int, p: float, dataset: kv.Dataset) -> None:
        model = KNeighborsClassifier(k, p=p).fit(dataset.X, dataset.y)
        shown = DecisionBoundaryDisplay.from_estimator(
            model, dataset.X, grid_resolution=320, response_method="predict", alpha=0.4
        )
        shown.ax_.scatter(*dataset.X.T, c=dataset.y, edgecolor="k")
        pyplot.show()

    return interactive(draw, **map_controls(count)).add_class("peer")


class BareWidget(anywidget.AnyWidget):
    """A pointer move goes to Python, and 400 new positions come back and are painted."""

    _esm = """export default { render({ model, el }) {
      el.innerHTML = `<svg data-revision="0" width="620" height="428">
        ${'<circle r="6" fill="teal"/>'.repeat(400)}</svg>`;
      const svg = el.firstChild;
      svg.addEventListener("pointermove", (event) => model.send({ x: event.clientX }));
      model.on("msg:custom", (places) => {
        places.forEach(([x, y], i) => {
          svg.children[i].setAttribute("cx", x);
          svg.children[i].setAttribute("cy", y);
        });
        svg.dataset.revision = Number(svg.dataset.revision) + 1;
      });
    } }"""

    def __init__(self) -> None:
        super().__init__()
        random = np.random.default_rng(0)
        self.add_class("peer")
        self.on_msg(lambda *_: self.send(random.uniform(0, (620, 428), (400, 2)).round(1).tolist()))
