// The matching method and the filters. Filters may be preset in the address: ?where=NAME:VALUE.

import { fill, h } from "../dom.js";
import { field } from "../widgets/controls.js";
import { detailsEditor } from "../widgets/details-editor.js";
import { tagPickers } from "../widgets/tag-pickers.js";
import { count } from "../words.js";

const METHOD_NAMES = {
  auto: "Automatic (recommended)",
  edit: "Edit distance",
  dtw: "Dynamic time warping",
  oscm: "OSCM",
  attention: "Attention",
};

export function searchOptions(methods, onChange) {
  const choices = methods.map((name) => h("option", { value: name }, METHOD_NAMES[name] ?? name));
  const method = h("select", { onchange: changed }, choices);
  const initial = new URLSearchParams(location.search).getAll("where").map((filter) => filter.split(/:(.*)/s));
  const filters = detailsEditor({
    legend: "Only songs with these details",
    noun: "filter",
    initial: initial.filter((parts) => parts.length > 1),
    onChange: changed,
  });
  const tags = tagPickers(changed);
  const summary = h("summary");
  const body = h("div", { class: "stack" }, field("Matching method", method), tags.element, filters.element);
  const element = h("details", { class: "options", ontoggle: () => element.open && tags.load() }, summary, body);
  let applied;

  function query() {
    const complete = filters.pairs().filter(([name, value]) => name && value);
    return { method: method.value, where: [...tags.where(), ...complete.map((pair) => pair.join(":"))] };
  }

  function summarize() {
    const { where } = query();
    applied = JSON.stringify(query());
    const chosen = [method.selectedIndex > 0 && method.selectedOptions[0].text];
    fill(summary, ["Options", ...chosen, where.length && count(where.length, "filter")].filter(Boolean).join(" · "));
  }

  function changed() {
    if (JSON.stringify(query()) === applied) return;
    summarize();
    onChange();
  }

  function addFilter(name, value) {
    if (!query().where.includes(`${name}:${value}`) && !tags.pick(name, value)) filters.add(name, value);
    element.open = true;
    summary.focus();
    changed();
  }

  summarize();
  return { element, query, addFilter };
}
