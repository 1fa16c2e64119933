"use strict";

// A link from the map may point at a finding that is folded away in its group.
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let node = target; node; node = node.parentElement) {
    if (node instanceof HTMLDetailsElement) node.open = true;
  }
  target?.scrollIntoView();
}
addEventListener("hashchange", revealTarget);
revealTarget();

function enableTools(tools) {
  const [search, faults, matches] = ["search", "faults", "matches"].map((id) => document.getElementById(id));
  // Innermost first, so that a level knows whether anything below it is shown.
  const levels = [...document.querySelectorAll(".level")].reverse().map((element) => ({
    element,
    startsOpen: element.open,
    portions: [...element.querySelectorAll(":scope > ul > .portion")].map((row) => ({
      row,
      text: `${element.dataset.name} ${row.textContent}`.toLowerCase(),
    })),
  }));

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const filtering = words.length > 0 || faults.checked;
    let total = 0;
    for (const { element, startsOpen, portions } of levels) {
      let shown = 0;
      for (const { row, text } of portions) {
        const wanted = !faults.checked || row.classList.contains("fault");
        row.hidden = !(wanted && words.every((word) => text.includes(word)));
        shown += !row.hidden;
      }
      total += shown;
      element.hidden = filtering && !shown && !element.querySelector(":scope > .level:not([hidden])");
      element.open = filtering || startsOpen;
    }
    matches.value = filtering ? `${total} ${total === 1 ? "match" : "matches"}` : "";
  }

  const setOpen = (open) => () => levels.forEach(({ element }) => (element.open = open));
  tools.addEventListener("input", filter);
  document.getElementById("expand").addEventListener("click", setOpen(true));
  document.getElementById("collapse").addEventListener("click", setOpen(false));
  tools.hidden = false;
}
document.querySelectorAll(".tools").forEach(enableTools);
