"""Executed cells as HTML. Explorers are left to the caller, and no control is left dead."""

import base64
from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from nbconvert.filters.ansi import strip_ansi
from nbconvert.filters.highlight import Highlight2HTML

from knnviz.export.execute import VIEW, Executed, Json
from knnviz.export.files import data_url
from knnviz.export.markdown import embed_images, from_markdown, parse

_HIGHLIGHT = Highlight2HTML("ipython3")  # type: ignore[no-untyped-call]
_PICTURES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")


def slide_type(cell: Any) -> str:
    return str((cell.metadata.get("slideshow") or {}).get("slide_type") or "-")


class Cells:
    """`explorer` gives the HTML for an explorer's id, and `pages` the page made of a notebook."""

    def __init__(
        self,
        notebook: Executed,
        explorer: Callable[[str], str],
        code: bool,
        pages: Mapping[str, str] | None = None,
        with_controls: bool = True,
    ) -> None:
        self.notebook, self.explorer, self.code, self.pages = notebook, explorer, code, pages or {}
        self._remote: list[str] = []
        specs = list(notebook.specs.values()) if with_controls else []
        self._live = {control["identity"] for spec in specs for control in spec["controls"]}

    def render(self, cell: Any) -> BeautifulSoup:
        if cell.cell_type == "markdown":
            html = from_markdown(cell.source)
        elif cell.cell_type == "code":
            listing = _HIGHLIGHT(cell.source) if self.code and cell.source.strip() else ""
            html = listing + self._outputs(cell.outputs)
        else:
            is_html = cell.metadata.get("raw_mimetype", cell.metadata.get("format")) == "text/html"
            html = cell.source if is_html else ""
        soup, folder = parse(html), self.notebook.path.parent
        try:
            embed_images(soup, folder, cell.get("attachments", {}))
        except FileNotFoundError as error:
            name = self.notebook.name_cell(cell)
            raise FileNotFoundError(f"{name}: {error}. Restore it or mend the link.") from None
        self._relink(soup)
        sources = (str(element["src"]) for element in soup.select("[src]"))
        self._remote += [source for source in sources if not source.startswith("data:")]
        return soup

    def remarks(self) -> list[str]:
        return [f"Not inside, so it may be missing offline: {source}" for source in self._remote]

    def _relink(self, soup: BeautifulSoup) -> None:
        """A link to a notebook leads to its page or, if it has none, nowhere."""
        for link in soup.select("a[href]"):
            address = urlsplit(str(link["href"]))
            name = unquote(address.path).removeprefix("./")
            if not address.netloc and name in self.pages:
                link["href"] = self.pages[name]
            elif not address.netloc and name.endswith(".ipynb"):
                link.unwrap()

    def _outputs(self, outputs: Iterable[Json]) -> str:
        parts, after_explorer = [], False
        for output in outputs:
            data = output.get("data", {})
            if not (after_explorer and "image/png" in data):  # the picture for saved notebooks
                parts.append(self._output(output))
            after_explorer = data.get(VIEW, {}).get("model_id") in self.notebook.specs
        return "".join(parts)

    def _output(self, output: Json) -> str:
        data = output.get("data", {})
        if output["output_type"] == "stream":
            return _text(output["text"]) if output["name"] == "stdout" else ""
        if output["output_type"] == "error":
            return _text(f"{output['ename']}: {output['evalue']}")
        if VIEW in data:  # some other libraries send a picture along with their widget
            rest = {kind: data[kind] for kind in _PICTURES if kind in data}
            return self._widget(data[VIEW]["model_id"]) or self._output(output | dict(data=rest))
        if "text/html" in data:
            return f'<div class="knnviz-html">{data["text/html"]}</div>'
        if kind := next((kind for kind in _PICTURES if kind in data), None):
            return _picture(kind, data, output.get("metadata", {}).get(kind, {}))
        if markdown := data.get("text/markdown") or data.get("text/latex"):
            return from_markdown(markdown)
        return _text(data.get("text/plain", ""))

    def _widget(self, model_id: str) -> str:
        state = self.notebook.widgets.get(model_id)
        if state is None or self._layout(state).get("display") == "none":
            return ""
        if model_id in self.notebook.specs:
            return self.explorer(model_id)
        if "children" in state:
            return self._box(state, [*map(self._widget, self.notebook.children(model_id))])
        if "outputs" in state:
            return self._outputs(state["outputs"])
        if state["_model_name"] == "ImageModel" and state["format"] != "url":
            source = f"data:image/{state['format']};base64,{state['value']}"
            return f'<img class="knnviz-figure" src="{escape(source)}">'
        if model_id in self._live:
            return f'<div class="knnviz-bar" data-control="{escape(model_id)}"></div>'
        return _still(state)

    def _layout(self, state: Json) -> Json:
        return self.notebook.widgets.get(str(state.get("layout")).removeprefix("IPY_MODEL_"), {})

    def _box(self, state: Json, parts: list[str]) -> str:
        chosen = state.get("selected_index")
        if state["_model_name"] == "StackModel":
            return "" if chosen is None else parts[chosen]
        if "titles" in state:  # tabs, or an accordion
            titles = [*state["titles"], *[""] * len(parts)]
            return "".join(
                f"<details{' open' * (n == chosen)}>"
                f"<summary>{escape(titles[n] or f'Part {n + 1}')}</summary>{part}</details>"
                for n, part in enumerate(parts)
            )
        kind = "row" if state["_model_name"] == "HBoxModel" else "column"
        items = "".join(f"<div>{part}</div>" for part in parts if part)
        return items and f'<div class="knnviz-{kind}">{items}</div>'


def _still(state: Json) -> str:
    """A widget that nothing in the page listens to: its words, or its setting in words."""
    kind, label, value = state["_model_name"], state.get("description"), state.get("value")
    if kind in ("HTMLModel", "HTMLMathModel"):
        return str(value)
    if kind == "LabelModel":
        return f"<p>{escape(str(value))}</p>"
    if isinstance(state.get("index"), int):
        value = state["_options_labels"][state["index"]]
    if not label or kind == "PasswordModel" or not isinstance(value, str | int | float):
        return ""
    shown = f"{value:g}" if isinstance(value, float) else str(value)
    return f'<p class="knnviz-setting">{escape(label.rstrip(": "))} = {escape(shown)}</p>'


def _text(text: str) -> str:
    return f"<pre>{escape(strip_ansi(text).rstrip())}</pre>" if text.strip() else ""  # type: ignore[no-untyped-call]


def _picture(kind: str, data: Json, details: Json) -> str:
    content = data[kind].encode() if "svg" in kind else base64.b64decode(data[kind])
    said = details.get("alt") or data.get("text/plain", "<")
    alt = "Picture" if said.startswith("<") else said  # such as <IPython.core.display.Image object>
    width = details.get("width")
    style = f' style="--width:{width}px"' if isinstance(width, int | float) else ""
    return f'<img class="knnviz-figure" alt="{escape(alt)}"{style} src="{data_url(kind, content)}">'
