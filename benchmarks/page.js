// Times input to paint inside the page, so that the driver's own delays are left out.

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const painted = () =>
  new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    requestAnimationFrame(() => port2.postMessage(0)); // delivered once that frame is drawn
  });

/** Resolves when `read` gives something new. */
function changeOf(root, read) {
  const before = read();
  return new Promise((done) => {
    const watcher = new MutationObserver(() => {
      if (read() && read() !== before) done(watcher.disconnect());
    });
    watcher.observe(root, { subtree: true, childList: true, attributes: true });
  });
}

/** Seconds for each of `count` inputs. The result is a stage's revision, or an image. */
async function latencies(root, count, input, untimed) {
  const image = () => root.querySelector(".jp-RenderedImage img");
  const read = () => root.querySelector("[data-revision]")?.dataset.revision ?? image()?.src;
  const time = async (act) => {
    await pause(40 + 17 * Math.random()); // so that input falls anywhere within a frame
    const [changed, began] = [changeOf(root, read), performance.now()];
    act();
    await changed;
    await image()?.decode();
    await painted();
    return (performance.now() - began) / 1000;
  };
  const times = [];
  for (let n = 0; n < count; n++) {
    if (untimed) await time(untimed);
    times.push(await time(() => input(n)));
  }
  return times;
}

function movePointer(panel, n) {
  const box = panel.getBoundingClientRect();
  const clientX = box.x + box.width * (0.5 + 0.2 * Math.cos(0.4 * n));
  const clientY = box.y + box.height * (0.5 + 0.2 * Math.sin(0.4 * n));
  panel.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY, buttons: 1 }));
}

/** Moves a control on by one. An ipywidgets slider turns back when it has reached its end. */
function mover(control) {
  const [select, handle] = [control.querySelector("select"), control.querySelector(".noUi-handle")];
  const range = control.querySelector("input[type=range]");
  let key = "ArrowRight";
  return () => {
    if (select) {
      select.selectedIndex = (select.selectedIndex + 1) % select.length;
      select.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (range) {
      range.stepUp();
      range.dispatchEvent(new Event("input"));
    } else if (handle) {
      const [now, least, most] = ["now", "min", "max"].map((end) => handle.getAttribute(`aria-value${end}`));
      key = now === most ? "ArrowLeft" : now === least ? "ArrowRight" : key;
      handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    } else {
      const next = control.querySelector(".mod-active + button");
      (next ?? control.querySelector("button, input")).click();
    }
  };
}

window.timing = {
  /** A control with few values would find them cached, so `fresh` moves before each of its moves. */
  control: (root, control, count, fresh) =>
    latencies(root, count, mover(control), fresh && mover(fresh)),

  drag: (root, panel, count) => latencies(root, count, (n) => movePointer(panel, n)),

  /** Seconds from the last of a flood of moves until Python has answered them all. */
  async backlog(stage, panel) {
    for (let n = 0; n < 150; n++) await pause(4).then(() => movePointer(panel, n));
    const began = performance.now();
    panel.dispatchEvent(new PointerEvent("lostpointercapture"));
    while (stage.dataset.settled !== "true") await pause(1);
    await painted();
    return (performance.now() - began) / 1000;
  },

  /** Takes a step in every frame. Gives the mean frame in seconds, idle and while stepping. */
  async frames(stage, scrub) {
    const slider = stage.querySelector("input[type=range]");
    const count = Math.min(120, Number(slider.max));
    const mean = async (act) => {
      const began = await new Promise(requestAnimationFrame);
      let now = began;
      for (let n = 1; n <= count; n++) {
        act(n);
        now = await new Promise(requestAnimationFrame);
      }
      return (now - began) / count / 1000;
    };
    const step = (n) => {
      slider.value = scrub ? Math.round((n * slider.max) / count) : n;
      slider.dispatchEvent(new Event("input"));
      if (stage.dataset.step !== slider.value) throw new Error("A step waited for Python.");
    };
    step(0);
    return [await mean(() => {}), await mean(step)];
  },
};
