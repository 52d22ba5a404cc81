// A row leads from its source's key to the keys that it emitted, or else to that same key.
const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const stages = all(document, ".mrfp-stage:not(.mrfp-aside)");
const sources = (row) => all(row, ".mrfp-source .mrfp-key");
const emitted = (row) => all(row, ".mrfp-results .mrfp-key");
const results = (row) => (emitted(row).length ? emitted(row) : sources(row));
let selected = null;

// Light the rows that the keys reach in each stage in turn, entering by one side of a row.
function follow(path, keys, entrances, exits) {
  for (const stage of path) {
    const next = new Set();
    for (const row of all(stage, ".mrfp-row")) {
      const reached = entrances(row).filter((chip) => keys.has(chip.dataset.key));
      if (!reached.length) continue;
      [row, ...reached].forEach((element) => element.classList.add("lit"));
      exits(row).forEach((chip) => next.add(chip.dataset.key));
    }
    keys = next;
  }
}

function select(chip) {
  selected = chip === selected ? null : chip;
  all(document, ".lit").forEach((element) => element.classList.remove("lit"));
  document.body.classList.toggle("selecting", selected !== null);
  if (selected === null) return;
  const keys = new Set([chip.dataset.key]);
  const after = chip.closest(".mrfp-results") ? 1 : 0;
  const edge = stages.indexOf(chip.closest(".mrfp-stage")) + after;
  follow(stages.slice(edge), keys, sources, results);
  follow(stages.slice(0, edge).reverse(), keys, results, sources);
}

document.addEventListener("click", (event) => select(event.target.closest(".mrfp-key")));
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter") select(event.target.closest(".mrfp-key"));
  if (event.key === "Escape") select(null);
});
