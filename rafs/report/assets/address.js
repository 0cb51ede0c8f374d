// The view in the address, so that it can be linked to, reloaded and gone back to.

const isFacet = (name) => Object.hasOwn(index, name) && [...all("[data-facet]")].some(({ dataset }) => dataset.facet === name);

/** A trace is named by its id, which outlasts a new report, and by its place among any that share the id. */
const namesakes = (id) => everyTrace.filter((trace) => index.id[trace] === id);

function writeAddress({ replace = false } = {}) {
  const fields = new URLSearchParams([...view.filters]);
  if (view.search) fields.set("search", view.search);
  if (view.sort) fields.set("sort", (view.sign > 0 ? "" : "-") + view.sort);
  if (view.open !== null) {
    const nth = namesakes(index.id[view.open]).indexOf(view.open);
    fields.set("trace", index.id[view.open]);
    if (nth) fields.set("nth", nth + 1);
    if (view.step !== null) fields.set("step", view.step);
  }
  if (location.hash !== `#${fields}`) history[replace ? "replaceState" : "pushState"](null, "", `#${fields}`);
}

async function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const sort = (fields.get("sort") ?? "").replace(/^-/, "");
  view.filters = new Map([...fields].filter(([name, value]) => value && isFacet(name)));
  if (isLabelling() && several && !(view.filters.get("run") in runs)) view.filters.set("run", "0");
  byId("search").value = view.search = searchable(fields.get("search") ?? "");
  view.sort = [...all("[data-sort]")].some(({ dataset }) => dataset.sort === sort) ? sort : null;
  view.sign = fields.get("sort")?.startsWith("-") ? -1 : 1;
  view.open = namesakes(fields.get("trace"))[(fields.get("nth") ?? 1) - 1] ?? null;
  view.step = /^\d+$/.test(fields.get("step")) ? Number(fields.get("step")) : null;
  await refresh(true);
  showOpenRow();
}

/** Drawing the list down to a trace takes time in proportion, so one that is further is only opened. */
const MAX_ROWS_TO_SEEK = 1000;

function showOpenRow() {
  if (view.listed.indexOf(view.open) < MAX_ROWS_TO_SEEK) openRow();
}
