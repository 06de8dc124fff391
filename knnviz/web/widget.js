// The stage as an anywidget.

import { Stage } from "./stage.js";

/**
 * Stops a key from reaching JupyterLab, where "x" cuts the cell. Saving, running and Escape pass.
 * @param {Event} event
 */
function keepKey(event) {
  const { key, ctrlKey, metaKey, shiftKey } = /** @type {KeyboardEvent} */ (event);
  const passes = ctrlKey || metaKey || key === "Escape" || (key === "Enter" && shiftKey);
  if (!passes) event.stopPropagation();
}

export default {
  /** @param {{model: any, el: HTMLElement}} context */
  render({ model, el }) {
    const stage = new Stage(model.get("look"), (request) => model.send(request));
    /** @param {string} message */
    const receive = (message) => stage.feed.receive(message);
    // The controls' keys must be kept in too, and their box exists only once the view is placed.
    const keepKeys = () =>
      (el.closest(".knnviz-explorer") ?? el).addEventListener("keydown", keepKey);
    el.append(stage.element);
    const placed = new ResizeObserver(keepKeys);
    placed.observe(el);
    model.on("msg:custom", receive);
    if (model.get("opening")) receive(model.get("opening"));
    stage.feed.hello();
    return () => {
      stage.close();
      placed.disconnect();
      model.off("msg:custom", receive);
      model.send({ ask: "goodbye" });
    };
  },
};
