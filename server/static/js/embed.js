// The search view alone, for a frame in another site. It never holds a token.

import { api } from "./api.js";
import { fill } from "./dom.js";
import { Problem } from "./problem.js";
import { createView } from "./search/view.js";
import { acceptDrops } from "./widgets/file-button.js";
import { problemPage } from "./widgets/notice.js";

async function show() {
  fill(document.querySelector("main"), await searchView().catch((error) => problemPage(error, show)));
}

async function searchView() {
  const status = await api.get("status");
  if (status.access === "none") return problemPage(new Problem("closed"));
  return createView({ ...status, access: "search" });
}

acceptDrops();
show();
