// The search view alone, for a frame in another site. It never holds a token.

import { api } from "./api.js";
import { fill } from "./dom.js";
import { Problem } from "./problem.js";
import { createView } from "./search/view.js";
import { acceptDrops } from "./widgets/file-button.js";
import { problemPage, retryButton } from "./widgets/notice.js";

async function show() {
  const element = await searchView().catch((error) => problemPage(error, retryButton(show)));
  fill(document.querySelector("main"), element);
}

async function searchView() {
  const status = await api.get("status");
  if (status.access === "none") return problemPage(new Problem("closed"));
  api.status = { ...status, access: "search" };
  return createView(api.status);
}

acceptDrops();
show();
