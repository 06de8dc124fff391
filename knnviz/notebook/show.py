"""Source code and tables as Markdown, which reads well in an untrusted notebook and on GitHub."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any


@dataclass(frozen=True, repr=False)
class Shown:
    markdown: str

    def _repr_markdown_(self) -> str:
        return self.markdown

    def __repr__(self) -> str:
        return self.markdown


def show_source(*functions: Callable[..., Any]) -> Shown:
    """The library's own code for these functions, methods or classes."""
    sources = (textwrap.dedent(inspect.getsource(function)) for function in functions)
    return Shown("```python\n" + "\n".join(sources) + "```")


def show_table(header: Sequence[str], rows: Iterable[Sequence[object]], decimals: int = 4) -> Shown:
    """A table whose text stays text. Columns of numbers are set to the right."""
    body = [list(row) for row in rows]
    columns = range(len(header))
    rule = ["--:" if all(isinstance(row[c], Real) for row in body) else ":--" for c in columns]
    head, *lines = ([_cell(value, decimals) for value in row] for row in [header, *body])
    return Shown("\n".join(f"| {' | '.join(line)} |" for line in [head, rule, *lines]))


def _cell(value: object, decimals: int) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        spec = "," if isinstance(value, Integral) else f"z,.{decimals}f"
        return format(value, spec).replace("-", "−").replace("inf", "∞")
    text = re.sub(
        r"[\\`*_\[\]<>|&~]", lambda sign: f"&#{ord(sign[0])};", " ".join(str(value).split())
    )
    return text.replace("$", "<span>&#36;</span>")  # maths is found within one element only
