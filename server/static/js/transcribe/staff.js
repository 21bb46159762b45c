// The staff. The server engraves it to fit, from the same MusicXML that it offers for download.

import { fill, h } from "../dom.js";
import { problemLine } from "../widgets/notice.js";

const NARROWEST_PX = 240;
const WIDTH_STEP_PX = 40; // a smaller change of width only stretches the picture
const SETTLE_MS = 200;

/** `written(query, signal)` resolves to the notes as a file. */
export function staff(written, description) {
  const picture = h("img", { alt: description, onload: () => URL.revokeObjectURL(picture.src) });
  const waiting = h("p", { class: "muted small" }, "Writing the staff…");
  const element = h("div", { class: "staff scroller", role: "region", "aria-label": "Staff", tabindex: 0 }, waiting);
  let drawnPx = 0;
  let request = null;
  let timer = null;

  async function draw() {
    const widthPx = Math.max(NARROWEST_PX, element.offsetWidth);
    if (!element.isConnected || Math.abs(widthPx - drawnPx) < WIDTH_STEP_PX) return;
    drawnPx = widthPx;
    request?.abort();
    const { signal } = (request = new AbortController());
    try {
      picture.src = URL.createObjectURL(await written({ format: "svg", width_px: widthPx }, signal));
      fill(element, picture);
    } catch (error) {
      if (!signal.aborted) fill(element, h("p", { class: "muted small", role: "alert" }, problemLine(error)));
    }
  }

  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(draw, drawnPx && SETTLE_MS);
  }).observe(element);
  return element;
}
