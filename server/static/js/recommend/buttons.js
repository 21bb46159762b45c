// What a listener can do with any song.

import { h } from "../dom.js";
import { toast } from "../widgets/announcer.js";
import { iconButton } from "../widgets/controls.js";
import { icon } from "../widgets/icons.js";
import { problemLine } from "../widgets/notice.js";
import { opinionOf, rate } from "./opinions.js";

/** Like, "More like this" and, with `onRated(song, opinion)`, dismiss. Pressing again takes an opinion back. */
export function listenerButtons(song, onRated) {
  const buttons = { like: iconButton("heart", `Like ${song.title}`, () => toggle("like")) };
  if (onRated) buttons.dismiss = iconButton("ban", `Dismiss ${song.title}`, () => toggle("dismiss"));
  const href = `#/recommend?${new URLSearchParams({ song: song.id })}`;
  const label = `More like this: ${song.title}`;
  const more = h("a", { class: "button quiet", href, "aria-label": label }, icon("alike"), "More like this");

  function show(opinion) {
    for (const [name, button] of Object.entries(buttons)) button.setAttribute("aria-pressed", name === opinion);
  }

  async function toggle(pressed) {
    const opinion = (await opinionOf(song)) === pressed ? "none" : pressed;
    try {
      await rate(song, opinion);
    } catch (error) {
      return toast(problemLine(error));
    }
    show(opinion);
    onRated?.(song, opinion);
  }

  opinionOf(song).then(show);
  return [...Object.values(buttons), more];
}
