"""A stage as plain JSON values: written in the kernel at export, read by the exported page."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np

from knnviz.dataset import Dataset
from knnviz.explorers.parameters import Control
from knnviz.explorers.registry import find_explorer
from knnviz.explorers.session import Session, from_wire, to_wire


def write_spec(
    session: Session, own: Mapping[str, Control], identities: Mapping[str, str]
) -> dict[str, Any]:
    """`own` describes the user's controls. Controls with one identity are one widget, shared."""
    controls = session.controls() | dict(own)
    spec = dict(
        explorer=session.explorer.name,
        values={name: to_wire(value) for name, value in session.values.items()},
        pinned=sorted(session.pinned),
        controls=[
            write_control(controls[name]) | dict(name=name, identity=identities[name])
            for name in session.parameters
            if name in controls
        ],
        datasets={
            name: _write_dataset(data)
            for name, data in session.datasets.items()
            if "dataset" in controls or name == session.values.get("dataset")
        },
    )
    return spec | dict(opening=read_spec(spec).opening())


def read_spec(spec: Mapping[str, Any]) -> Session:
    datasets = {name: _read_dataset(data) for name, data in spec["datasets"].items()}
    values = {name: from_wire(value) for name, value in spec["values"].items()}
    return Session(find_explorer(spec["explorer"]), datasets, values, spec["pinned"])


def write_control(control: Control) -> dict[str, Any]:
    return {name: to_wire(value) for name, value in vars(control).items()}


def _write_dataset(data: Dataset) -> dict[str, Any]:
    fields = {name: to_wire(value) for name, value in vars(data).items() if name != "X"}
    return fields | dict(X=base64.b64encode(data.X.astype("<f8").tobytes()).decode())


def _read_dataset(fields: Mapping[str, Any]) -> Dataset:
    X = np.frombuffer(base64.b64decode(fields["X"]), "<f8").reshape(len(fields["y"]), -1)
    return Dataset(**{**fields, "X": X})
