import { svg } from "../dom.js";

// Outlines on a grid of 24.
const PATHS = {
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  play: "M8 5.5v13l10.5-6.5z",
  stop: "M7 7h10v10H7z",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4.5 15v4.5h15V15",
  keys: "M3.5 5h17v14h-17zM9.2 13v6M14.8 13v6M8.5 5v8h1.4V5M14.1 5v8h1.4V5",
  note: "M11 17a3 3 0 1 1-6 0 3 3 0 0 1 6 0V4c1 3 7 3 7 8",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.3 15.3 20 20",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  bin: "M4.5 7h15M9.5 7V4h5v3M6.5 7l1 13h9l1-13",
  add: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6 6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  info: "M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0M12 11v5.5M12 7.5v.1",
  warning: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  busy: "M12 3a9 9 0 1 1-9 9",
  heart: "M12 19.5 4.8 12.3a4.5 4.5 0 0 1 7.2-5.3 4.5 4.5 0 0 1 7.2 5.3z",
  ban: "M20 12a8 8 0 1 1-16 0 8 8 0 0 1 16 0M6.4 6.4l11.2 11.2",
  alike: "M14.5 12a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0M20.5 12a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0",
  outward: "M8 16 17 7M9 7h8v8",
};

export function icon(name) {
  const attributes = { class: `icon icon-${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
