// The list of traces, and the filters on it.

const ROWS_AT_ONCE = 60;

let excerpts = [];

function comparer(field) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const values = index[field];
  if (field === "id") return (a, b) => compare(values[a], values[b]);
  const key = field === "decision" ? (at) => values[at] + (index.failure[at] ?? "") : (at) => values[at] ?? -1;
  return (a, b) => (key(a) > key(b)) - (key(a) < key(b));
}

function matching(searched) {
  let listed = everyTrace.slice();
  for (const [facet, value] of view.filters) listed = listed.filter((at) => String(index[facet][at]) === value);
  if (searched) listed = listed.filter((at) => searched[at].includes(view.search));
  if (view.filters.has("differs")) listed = [...Map.groupBy(listed, counterparts).values()].map(([first]) => first);
  if (isLabelling()) return listed.sort((a, b) => sampled.get(a).place - sampled.get(b).place);
  const compare = view.sort && comparer(view.sort);
  return compare ? listed.sort((a, b) => view.sign * compare(a, b)) : listed;
}

/** Draw the list again. The open trace stays open if it is still listed, or if `keep` is set. */
async function refresh(keep = false) {
  drawFilters();
  if (view.search && !texts) byId("count").textContent = "Searching…";
  const listed = (view.listed = matching(view.search ? await searchableTexts() : null));

  const [shown, total] = [listed, everyTrace].map(({ length }) => length.toLocaleString("en"));
  byId("count").textContent = view.filters.has("differs")
    ? `${shown} ${shown === "1" ? "differs" : "differ"} between runs`
    : `${shown === total ? "" : `${shown} of `}${total} trace${total === "1" ? "" : "s"}`;
  byId("end").textContent = listed.length ? "" : "No trace matches.";
  byId("save-rows").disabled = !listed.length;
  byId("rows").replaceChildren();
  byId("scroller").scrollTop = 0;
  drawMoreRows();
  const stays = view.open !== null && (keep || listed.includes(view.open));
  await (stays ? open(view.open, view.step) : open(firstToShow()));
}

function firstToShow() {
  return (isLabelling() ? view.listed.find((trace) => labelOf(trace) === undefined) : null) ?? view.listed[0] ?? null;
}

function drawMoreRows(upTo = 0) {
  const done = byId("rows").children.length;
  byId("rows").append(...view.listed.slice(done, Math.max(done + ROWS_AT_ONCE, upTo)).map(rowOf));
  markOpenRow();
}

/** Only one row takes the Tab key, so the open trace is the next stop after the list. */
function markOpenRow() {
  const rows = [...byId("rows").children];
  const current = rows.find((row) => row.dataset.trace === String(view.open));
  for (const row of rows) {
    row.setAttribute("aria-current", row === current);
    row.querySelector(".id").tabIndex = row === (current ?? rows[0]) ? 0 : -1;
  }
}

function rowOf(trace) {
  const row = byId("row").content.firstElementChild.cloneNode(true);
  const part = (name) => row.querySelector(name);
  const compared = view.filters.has("differs");
  row.dataset.trace = trace;
  part(".id").append(compared ? "" : runLetter(trace), index.id[trace]);
  part(".excerpt").innerHTML = excerpts[index.problem[trace]];
  if (isLabelling()) {
    part(".decisions").append(labelPill(trace));
    return row;
  }
  row.className = index.decision[trace];
  for (const each of compared ? counterparts(trace) : [trace]) {
    const sign = index.correct[each] === null ? "" : index.correct[each] ? " ✓" : " ✗";
    const text = compared ? `${letterOf(each)} ${index.decision[each]}${sign}` : index.decision[each];
    part(".decisions").append(element("span", `pill ${index.decision[each]}`, text));
  }
  if (index.failure[trace] && !compared) {
    part(".failure").textContent = `${spoken(index.failure[trace])} (${index.basis[trace]})`;
    part(".failure").title = index.reason[trace];
  }
  part(".points").textContent = index.points[trace].toFixed(1);
  part(".meter i").style.width = `${index.points[trace]}%`;
  if (index.correct[trace] !== null && !compared) {
    const [sign, word] = index.correct[trace] ? ["✓", "right"] : ["✗", "wrong"];
    Object.assign(part(".gold"), { textContent: sign, className: `gold ${word}`, title: `${word} answer` });
  }
  return row;
}

// Filters

/** In a comparison, a chart counts one run, so its buttons also choose that run. */
const runOf = (control) => (several ? control.closest("[data-run]")?.dataset.run : undefined);

function isChosen(control) {
  const run = runOf(control);
  return view.filters.get(control.dataset.facet) === control.dataset.value && (run === undefined || view.filters.get("run") === run);
}

function setFilter(facet, value) {
  if (value) view.filters.set(facet, value);
  else view.filters.delete(facet);
}

function filterName(facet, value) {
  if (facet.startsWith("by.")) return `${facet.slice(3)}: ${value}`;
  const bin = [...all("[data-label]")].find(({ dataset }) => dataset.facet === facet && dataset.value === value);
  const named = { differs: "runs differ", sample: "the sample to label", run: `run: ${runs[value]}` };
  return bin?.dataset.label ?? named[facet] ?? `${facet}: ${spoken(value)}`;
}

function drawFilters() {
  for (const control of all("button[data-facet]")) control.setAttribute("aria-pressed", isChosen(control));
  for (const select of all("select")) select.value = view.filters.get(select.dataset.facet) ?? "";
  for (const heading of all("[data-sort]")) {
    heading.ariaSort = heading.dataset.sort !== view.sort ? null : view.sign > 0 ? "ascending" : "descending";
  }
  const chips = [...view.filters].map(([facet, value]) => button("pill", { clear: facet }, filterName(facet, value)));
  byId("filters").replaceChildren(...chips);
  byId("clear").hidden = !view.filters.size && !view.search;
  drawLabelling();
}
