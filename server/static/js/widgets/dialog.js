import { fill, h } from "../dom.js";
import { button } from "./controls.js";
import { problemNotice } from "./notice.js";

/** A modal form. If `onSubmit` fails it stays open and says why; otherwise it closes and calls `onDone`. */
export function formDialog({ title, body, action, onSubmit, onDone }) {
  const problem = h("div");
  const confirm = button(action, { type: "submit", class: "primary" });
  const buttons = h("div", { class: "row end" }, button("Cancel", { onclick: () => dialog.close() }), confirm);
  const form = h("form", { class: "stack", onsubmit: submit }, h("h2", null, title), body, problem, buttons);
  const dialog = h("dialog", { class: "card", "aria-label": title, onclose: () => dialog.remove() }, form);

  async function submit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      const result = await onSubmit();
      dialog.close();
      onDone(result);
    } catch (error) {
      fill(problem, problemNotice(error));
      confirm.disabled = false;
    }
  }

  document.body.append(dialog);
  dialog.showModal();
}
