// The table and the open trace. A trace is known by its position in the index.
// Only cards and excerpts, which were escaped when the page was written, are ever set as HTML.
"use strict";

const ROWS_AT_ONCE = 60;
const SAMPLES_LISTED = 24;

const byId = (id) => document.getElementById(id);
const all = (selector) => document.querySelectorAll(selector);
const { index, runs, blockTraces } = JSON.parse(byId("data").textContent);
const everyTrace = [...(index.id ?? []).keys()];
const several = runs.length > 1;

const view = { filters: new Map(), search: "", sort: null, sign: 1, listed: [], open: null };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}
const spoken = (name) => name.replaceAll("_", " ");
const runLetter = (trace) => (several ? element("span", "letter", String.fromCharCode(65 + index.run[trace])) : "");

// Zipped blocks

const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

async function unzip(id) {
  // The table is drawn while the blocks after this script are still being read.
  if (!byId(id)?.nextSibling) await parsed;
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

const cardOf = async (trace) => (await unzip(`cards-${Math.floor(trace / blockTraces)}`))[trace % blockTraces];

let texts;
function searchableTexts() {
  const length = Math.ceil(everyTrace.length / blockTraces);
  return (texts ??= Promise.all(Array.from({ length }, (_, at) => unzip(`texts-${at}`))).then((all) => all.flat()));
}

// Traces of one problem

const samples = [];
for (const trace of everyTrace) ((samples[index.problem[trace]] ??= [])[index.run[trace]] ??= []).push(trace);
const samplesOf = (trace) => samples[index.problem[trace]][index.run[trace]];

const nameIn = (run, trace) => `${run} ${index.problem[trace]} ${index.id[trace]}`;
const named = new Map(several ? everyTrace.map((trace) => [nameIn(index.run[trace], trace), trace]) : []);
const places = [];
for (const group of samples.flat()) group.forEach((trace, place) => (places[trace] = place));

/** In each run, the trace of the same problem with the same id, or else in the same place among its samples. */
function counterparts(trace) {
  return samples[index.problem[trace]].flatMap((group, run) =>
    run === index.run[trace] ? trace : (named.get(nameIn(run, trace)) ?? group[places[trace]] ?? []),
  );
}

function differ(one, other) {
  const graded = index.correct[one] !== null && index.correct[other] !== null;
  return index.decision[one] !== index.decision[other] || (graded && index.correct[one] !== index.correct[other]);
}
if (several) index.differs = everyTrace.map((trace) => counterparts(trace).some((other) => differ(trace, other)));

// The table

let excerpts = [];

function comparer(field) {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const values = index[field];
  if (field === "id") return (a, b) => compare(values[a], values[b]);
  const key = field === "decision" ? (at) => values[at] + (index.failure[at] ?? "") : (at) => values[at] ?? -1;
  return (a, b) => (key(a) > key(b)) - (key(a) < key(b));
}

async function refresh() {
  drawFilters();
  if (view.search && !texts) byId("count").textContent = "Searching…";
  const searched = view.search ? await searchableTexts() : null;
  let listed = everyTrace.slice();
  for (const [facet, { value }] of view.filters) listed = listed.filter((at) => String(index[facet][at]) === value);
  if (searched) listed = listed.filter((at) => searched[at].includes(view.search));
  if (view.sort) {
    const compare = comparer(view.sort);
    listed.sort((a, b) => view.sign * compare(a, b));
  }
  view.listed = listed;

  const [shown, total] = [listed, everyTrace].map(({ length }) => length.toLocaleString("en"));
  byId("count").textContent = `${shown === total ? "" : `${shown} of `}${total} trace${total === "1" ? "" : "s"}`;
  byId("end").textContent = listed.length ? "" : "No trace matches.";
  byId("rows").replaceChildren();
  byId("scroller").scrollTop = 0;
  drawMoreRows();
  await open(listed[0] ?? null);
}

function drawMoreRows() {
  const drawn = byId("rows").children.length;
  byId("rows").append(...view.listed.slice(drawn, drawn + ROWS_AT_ONCE).map(rowOf));
}

function rowOf(trace) {
  const row = byId("row").content.firstElementChild.cloneNode(true);
  const part = (name) => row.querySelector(name);
  row.className = index.decision[trace];
  row.dataset.trace = trace;
  part(".id").append(runLetter(trace), index.id[trace]);
  part(".excerpt").innerHTML = excerpts[index.problem[trace]];
  part(".pill").textContent = index.decision[trace];
  if (index.failure[trace]) part(".failure").textContent = `${spoken(index.failure[trace])} (${index.basis[trace]})`;
  part(".failure").title = index.reason[trace];
  part(".points").textContent = index.points[trace].toFixed(1);
  part(".meter i").style.width = `${index.points[trace]}%`;
  if (index.correct[trace] !== null) {
    const [sign, word] = index.correct[trace] ? ["✓", "right"] : ["✗", "wrong"];
    Object.assign(part(".gold"), { textContent: sign, className: `gold ${word}`, title: `${word} answer` });
  }
  return row;
}

// Filters

/** In a comparison, a chart counts one run, so its buttons also choose that run. */
const runOf = (control) => (several ? control.closest("[data-run]")?.dataset.run : undefined);

function isChosen(button) {
  const chosen = (facet) => view.filters.get(facet)?.value;
  const run = runOf(button);
  return chosen(button.dataset.facet) === button.dataset.value && (run === undefined || chosen("run") === run);
}

function setFilter(facet, value, label = `${facet}: ${facet === "run" ? runs[value] : spoken(value)}`) {
  if (value) view.filters.set(facet, { value, label });
  else view.filters.delete(facet);
}

function drawFilters() {
  for (const button of all("button[data-facet]")) button.setAttribute("aria-pressed", isChosen(button));
  for (const select of all("select")) select.value = view.filters.get(select.dataset.facet)?.value ?? "";
  const chips = [...view.filters].map(([facet, { label }]) => {
    const chip = element("button", "pill", label);
    chip.dataset.clear = facet;
    return chip;
  });
  byId("filters").replaceChildren(...chips);
}

// The open trace

async function open(trace) {
  view.open = trace;
  for (const row of byId("rows").children) row.setAttribute("aria-current", row.dataset.trace === String(trace));
  const columns = await Promise.all((trace === null ? [] : counterparts(trace)).map(columnOf));
  if (view.open !== trace) return;
  byId("pane").replaceChildren(...columns);
  byId("pane").scrollTo(0, 0);
}

async function columnOf(trace) {
  const title = element("h2", "", runLetter(trace), element("span", "name", index.id[trace]));
  if (several) title.append(element("span", "note", runs[index.run[trace]]));
  const column = element("div", "", title);
  column.insertAdjacentHTML("beforeend", await cardOf(trace));
  const others = samplesOf(trace).filter((other) => other !== trace);
  if (others.length) {
    const links = others.slice(0, SAMPLES_LISTED).map((other) => {
      const link = element("button", `pill ${index.decision[other]}`, index.id[other]);
      link.dataset.trace = other;
      link.title = index.decision[other];
      return link;
    });
    const rest = others.length > links.length ? `and ${others.length - links.length} more` : "";
    column.append(element("nav", "", element("span", "note", "Same problem"), ...links, element("span", "note", rest)));
  }
  return column;
}

function move(by) {
  const place = view.listed.indexOf(view.open) + by;
  if (!(place in view.listed)) return;
  while (place >= byId("rows").children.length) drawMoreRows();
  const row = byId("rows").children[place];
  row.scrollIntoView({ block: "nearest" });
  row.querySelector(".id").focus({ preventScroll: true });
  open(view.listed[place]);
}

// Events

const CLICKS = {
  "[data-trace]": (target) => open(Number(target.dataset.trace)),
  ".to-suspect": (target) => target.closest("article").querySelector(".suspect")?.scrollIntoView(),
  "[data-clear]": (chip) => {
    view.filters.delete(chip.dataset.clear);
    refresh();
  },
  "button[data-facet]": (button) => {
    const { facet, value, label } = button.dataset;
    const wanted = !isChosen(button);
    setFilter(facet, wanted ? value : "", facet === "differs" ? "runs differ" : label);
    if (runOf(button) !== undefined) setFilter("run", wanted ? runOf(button) : "");
    refresh();
    if (several) byId("count").scrollIntoView({ block: "center", behavior: "smooth" });
  },
  // Ascending, descending, and back to the order of the file.
  "[data-sort]": (heading) => {
    const field = heading.dataset.sort;
    [view.sort, view.sign] = view.sort !== field ? [field, 1] : view.sign > 0 ? [field, -1] : [null, 1];
    for (const each of all("[data-sort]")) each.removeAttribute("aria-sort");
    if (view.sort) heading.setAttribute("aria-sort", view.sign > 0 ? "ascending" : "descending");
    refresh();
  },
};

function onClick({ target }) {
  const selector = Object.keys(CLICKS).find((each) => target.closest(each));
  if (selector) CLICKS[selector](target.closest(selector));
}

function onInput({ target }) {
  if (target.dataset.facet) setFilter(target.dataset.facet, target.value);
  else view.search = target.value.trim().toLowerCase().replace(/\s+/g, " ");
  refresh();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const arrows = event.target.closest("#rows") ? { ArrowDown: 1, ArrowUp: -1 } : {};
  const by = { j: 1, k: -1, ...arrows }[event.key];
  if (by) move(by);
  else if (event.key === "/") byId("search").focus();
  else return;
  event.preventDefault();
}

unzip("excerpts").then((unzipped) => {
  excerpts = unzipped;
  addEventListener("click", onClick);
  addEventListener("input", onInput);
  addEventListener("keydown", onKey);
  const nearEnd = { root: byId("scroller"), rootMargin: "600px" };
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && drawMoreRows(), nearEnd).observe(byId("end"));
  onInput({ target: byId("search") });
});
