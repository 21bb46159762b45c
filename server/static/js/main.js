// The whole page: shows the view that the address names, among those that the visitor may use.

import { accountButton, fetchStatus, takeTokenFromAddress } from "./account.js";
import { api } from "./api.js";
import { fill, h } from "./dom.js";
import { Problem } from "./problem.js";
import { viewsFor } from "./views.js";
import { acceptDrops } from "./widgets/file-button.js";
import { problemPage, retryButton } from "./widgets/notice.js";

const main = document.querySelector("main");
let latestVisit = 0;

async function show() {
  const visit = ++latestVisit;
  takeTokenFromAddress();
  const element = await currentView().catch((error) => problemPage(error, retryButton(show)));
  if (visit !== latestVisit) return;
  fill(main, element);
  if (visit === 1) return;
  scrollTo({ top: 0, behavior: "instant" });
  main.focus({ preventScroll: true });
}

async function currentView() {
  const status = (api.status = await fetchStatus());
  const views = viewsFor(status.access);
  const current = views.find((view) => location.hash.split("?")[0] === `#/${view.id}`) ?? views[0];
  fill(document.querySelector("nav"), views.length > 1 && views.map((view) => tab(view, view === current)));
  const account = accountButton(show);
  fill(document.querySelector("#account"), current && account);
  if (!current) return problemPage(new Problem("private"), account);
  document.title = `${current.label} · humdex`;
  return (await current.load()).createView(status);
}

function tab(view, isCurrent) {
  return h("a", { href: `#/${view.id}`, "aria-current": isCurrent && "page" }, view.label);
}

acceptDrops();
addEventListener("hashchange", show);
show();
