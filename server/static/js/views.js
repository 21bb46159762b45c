// The page's views, in the order of their tabs. Each module exports `createView(status)`, which returns an element.

const VIEWS = [
  { id: "search", label: "Search", needs: "search", load: () => import("./search/view.js") },
  { id: "catalog", label: "Catalog", needs: "read", load: () => import("./catalog/view.js") },
  { id: "recommend", label: "For you", needs: "read", load: () => import("./recommend/view.js") },
  { id: "teach", label: "Teach", needs: "write", load: () => import("./teach/view.js") },
  { id: "transcribe", label: "Transcribe", needs: "read", load: () => import("./transcribe/view.js") },
  { id: "classify", label: "Classify", needs: "read", load: () => import("./classify/view.js") },
  { id: "lyrics", label: "Lyrics", needs: "read", load: () => import("./lyrics/view.js") },
];

const ACCESS = ["none", "search", "read", "write"];

export const viewsFor = (access) => VIEWS.filter((view) => ACCESS.indexOf(view.needs) <= ACCESS.indexOf(access));
