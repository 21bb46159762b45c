// A menu for each kind of tag that the catalog's songs have.

import { api } from "../api.js";
import { fill, h } from "../dom.js";
import { label, number } from "../words.js";

/** `load()` fills the menus, `where()` gives what is chosen as filters, and `pick` chooses if it can. */
export function tagPickers(onChange) {
  const element = h("div", { class: "tag-pickers", onchange: onChange });
  const menus = () => [...element.children];

  async function load() {
    const counts = await api.get("tags").catch(() => null); // what the menus would filter reports the failure
    if (!counts) return;
    const chosen = where();
    const drawn = Object.entries(counts).map(([name, labels]) => {
      const options = Object.entries(labels).map(([value, songs]) => {
        const filter = `${name}:${value}`;
        return h("option", { value: filter, selected: chosen.includes(filter) }, `${label(value)} (${number(songs)})`);
      });
      const any = h("option", { value: "" }, `Any ${name}`);
      return options.length > 0 && h("select", { "aria-label": `Filter by ${name}` }, any, options);
    });
    fill(element, drawn);
    if (where().length < chosen.length) onChange(); // the last song with that tag is gone
  }

  function where() {
    return menus().flatMap((menu) => menu.value || []);
  }

  function pick(name, value) {
    const option = menus().flatMap((menu) => [...menu.options]).find((each) => each.value === `${name}:${value}`);
    if (option) option.selected = true;
    return Boolean(option);
  }

  return { element, load, where, pick };
}
