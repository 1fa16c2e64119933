"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [search, faults, matches, gone] = ["search", "faults", "matches", "gone"].map((id) => document.getElementById(id));
const main = document.querySelector("main");
const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

// Installers take `Acme_Tax` for `acme-tax`, and a path may be pasted from Windows.
const plain = (text) => text.toLowerCase().replaceAll("\\", "/").replaceAll("_", "-");

function searchable(element) {
  const above = element.closest(".level")?.dataset.name ?? "";
  return {
    element,
    words: plain(`${above} ${element.dataset.words} ${element.dataset.modules}`),
    modules: plain(element.dataset.modules).split(" "),
    folders: plain(element.dataset.folders).split("//"), // no path has two slashes in a row
  };
}
const findings = all(".finding").map(searchable);
const rows = all(".portion").map(searchable);
const knownFolders = [...new Set([...findings, ...rows].flatMap((item) => item.folders))].filter(Boolean);

// A pasted path may start above the repository and end below anything on the page: its distribution stands for it.
function folderOf(path) {
  const place = (folder) => `/${path}/`.indexOf(`/${folder}/`);
  const inside = knownFolders.filter((folder) => place(folder) >= 0);
  return inside.sort((one, other) => other.length - one.length || place(one) - place(other))[0];
}

function matcher(query) {
  const text = plain(query).trim().replace(/^["']|["']$/g, "").replace(/^(\.\/)+|(:\d+)+$/g, "");
  const folder = text.includes("/") ? folderOf(text) : undefined;
  const words = text.split(/\s+/).filter(Boolean);
  // A name from a traceback may lie below a package that the page names.
  const has = (item, word) => item.words.includes(word) || item.modules.some((name) => word.startsWith(`${name}.`));
  return (item) => item.folders.includes(folder) || words.every((word) => has(item, word));
}

// While a filter is on, it opens whatever holds a match. What the reader had open comes back afterwards.
const folds = all(".level, .others");
let openBefore = null;

function setFolds(isSearching, isFiltering) {
  if (isFiltering) openBefore ??= new Set(folds.filter((fold) => fold.open));
  if (!openBefore) return;
  for (const fold of folds) {
    fold.open = (fold.matches(".level") ? isFiltering : isSearching) || openBefore.has(fold);
  }
  if (!isFiltering) openBefore = null;
}

function filter() {
  const isSearching = search.value.trim() !== "";
  const onlyFaults = Boolean(faults?.checked);
  const isMatch = matcher(search.value);
  for (const finding of findings) finding.element.hidden = !isMatch(finding);
  for (const row of rows) row.element.hidden = !isMatch(row) || (onlyFaults && !row.element.matches(".fault"));
  for (const holder of all(".level, .others, .group")) {
    holder.hidden = (isSearching || onlyFaults) && !holder.querySelector(":is(.finding, .portion):not([hidden])");
  }
  main.classList.toggle("searching", isSearching);
  setFolds(isSearching, isSearching || onlyFaults);
  const shown = (items) => items.filter((item) => !item.element.hidden).length;
  if (isSearching && shown(findings) === 1) unfold(findings.find((finding) => !finding.element.hidden).element);
  matches.value = isSearching ? `${counted(shown(findings), "finding")}, ${shown(rows)} on the map` : "";
}

function showMatches() {
  filter();
  const bar = search.closest(".tools").getBoundingClientRect();
  const gap = main.getBoundingClientRect().top - bar.bottom;
  if (gap < 0) scrollBy(0, gap);
}

function unfold(element) {
  for (let node = element; node; node = node.parentElement) {
    if (node instanceof HTMLDetailsElement) node.open = true;
  }
}

// A link may point at a finding that is folded away in its group, or that the search leaves out.
function reveal(id) {
  const target = document.getElementById(id);
  gone.hidden = Boolean(target) || !id.startsWith("finding-");
  if (!target) return;
  if (target.closest("[hidden]")) {
    search.value = "";
    filter();
  }
  unfold(target);
  target.scrollIntoView();
  (target.querySelector(":scope > summary") ?? target).focus({ preventScroll: true });
}

// Following a link may unfold findings and clear the search, so the browser's own scroll position would be wrong on
// the way back. The entry of the history holds the link instead, and where it stood in the window.
const links = all("a");

function rememberPlace(link) {
  const place = { link: links.indexOf(link), top: link.getBoundingClientRect().top, query: search.value };
  history.replaceState(place, "");
  history.scrollRestoration = "manual";
}

function returnTo(place) {
  const link = links[place.link];
  search.value = place.query;
  gone.hidden = true;
  filter();
  unfold(link);
  scrollBy(0, link.getBoundingClientRect().top - place.top);
  link.focus({ preventScroll: true });
}

async function copyCommands(button) {
  const commands = button.closest(".reproduction").querySelector("pre");
  getSelection().selectAllChildren(commands);
  try {
    await navigator.clipboard.writeText(all("span", commands).map((line) => line.textContent).join("\n"));
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected: copy it with the keyboard"; // a page served over plain HTTP has no clipboard
  }
}

search.addEventListener("input", showMatches);
faults?.addEventListener("input", filter);
addEventListener("hashchange", () => {
  if (history.state) returnTo(history.state);
  else reveal(location.hash.slice(1));
  history.replaceState(null, "");
  history.scrollRestoration = "auto";
});
addEventListener("click", ({ target }) => {
  if (target.matches(".copy")) copyCommands(target);
  if (target.matches("#expand, #collapse")) all(".level").forEach((level) => (level.open = target.id === "expand"));
  const link = target.closest("a");
  if (link?.hash === location.hash) reveal(link.hash.slice(1)); // no hashchange follows
  else if (link) rememberPlace(link);
});
all(".tools, .map-tools, .copy").forEach((element) => (element.hidden = false));
history.replaceState(null, ""); // after a reload the report may be a new one, with other links
reveal(location.hash.slice(1));
