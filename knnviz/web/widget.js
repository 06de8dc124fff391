// The stage as an anywidget.

import { Stage } from "./stage.js";

export default {
  /** @param {{model: any, el: HTMLElement}} context */
  render({ model, el }) {
    const stage = new Stage(model.get("look"), (request) => model.send(request));
    /** @param {string} message */
    const receive = (message) => stage.feed.receive(message);
    // JupyterLab ignores keys under this attribute. It must cover the controls as well.
    const keepKeys = () =>
      (el.closest(".knnviz-explorer") ?? el).setAttribute("data-lm-suppress-shortcuts", "true");
    el.append(stage.element);
    new ResizeObserver(keepKeys).observe(el); // first called once the view is in the page
    model.on("msg:custom", receive);
    if (model.get("opening")) receive(model.get("opening"));
    stage.feed.hello();
    return () => {
      stage.close();
      model.off("msg:custom", receive);
      model.send({ ask: "goodbye" });
    };
  },
};
