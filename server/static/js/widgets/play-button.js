import { play, takeSpeaker, wakeSpeaker } from "../audio/player.js";
import { fill, h } from "../dom.js";
import { toast } from "./announcer.js";
import { button } from "./controls.js";
import { icon } from "./icons.js";
import { problemLine } from "./notice.js";

/**
 * Plays and stops what `source()` gives: `{notes, blob}`, either or both.
 * `onTime` gets the position in seconds, then null. A `round` button keeps its label for screen readers.
 */
export function playButton({ label, source, onTime = () => {}, round = false }) {
  const element = button(null, { class: round ? "round play" : "play", onclick: () => (turn ? turn.abort() : start()) });
  let turn = null;

  function draw() {
    element.setAttribute("aria-pressed", Boolean(turn));
    fill(element, icon(turn ? "stop" : "play"), h("span", { class: round && "unseen" }, label));
  }

  async function start() {
    wakeSpeaker();
    const mine = (turn = takeSpeaker());
    mine.signal.addEventListener("abort", () => {
      turn = null;
      draw();
      onTime(null);
    });
    draw();
    try {
      follow(mine, await play(await source(), mine));
    } catch (error) {
      if (!mine.signal.aborted) toast(problemLine(error));
      mine.abort();
    }
  }

  function follow(mine, positionS) {
    if (!element.isConnected) mine.abort(); // or nothing could stop it
    if (mine.signal.aborted) return;
    onTime(positionS());
    requestAnimationFrame(() => follow(mine, positionS));
  }

  draw();
  return element;
}
