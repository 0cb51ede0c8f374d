// The index, the zipped blocks, and which traces belong together. A trace is known by its position in the index.
// Only cards and excerpts, which were escaped when the page was written, are ever set as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => within.querySelectorAll(selector);
const { index, folds, runs, drawn, judges, blockTraces, hiddenSlip } = JSON.parse(byId("data").textContent);
const everyTrace = [...(index.id ?? []).keys()];
const several = runs.length > 1;
const groupFacets = Object.keys(index).filter((facet) => facet.startsWith("by.") && index[facet].some((name) => name !== "(none)"));

const view = { filters: new Map(), search: "", sort: null, sign: 1, listed: [], open: null, step: null };
const isLabelling = () => view.filters.has("sample");

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function button(className, data, ...children) {
  const made = element("button", className, ...children);
  Object.assign(made.dataset, data);
  return made;
}

const spoken = (name) => (name === "silent_failure" ? hiddenSlip : name.replaceAll("_", " "));
const letterOf = (trace) => String.fromCharCode(65 + index.run[trace]);
const runLetter = (trace) => (several ? element("span", "letter", letterOf(trace)) : "");
const searchable = (text) => text.trim().toLowerCase().replace(/\s+/g, " ");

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

/** Something made of each trace's problem, text, answer and reasons. */
async function fromTexts(make) {
  const length = Math.ceil(everyTrace.length / blockTraces);
  const block = async (_, at) => (await unzip(`texts-${at}`)).map((text, nth) => make(at * blockTraces + nth, text));
  return (await Promise.all(Array.from({ length }, block))).flat();
}

let texts;
const searchableTexts = () =>
  (texts ??= fromTexts((trace, [problem, text, , reasons]) => searchable([index.id[trace], problem, text, ...reasons].join(" "))));

// Traces of one problem

const samples = [];
for (const trace of everyTrace) ((samples[index.problem[trace]] ??= [])[index.run[trace]] ??= []).push(trace);
const samplesOf = (trace) => samples[index.problem[trace]][index.run[trace]];

/** For each trace, those that it is compared with, itself included: at most one from each run. */
const matched = [];
for (const byRun of several ? samples : []) {
  const sets = [];
  byRun.forEach((group, run) => {
    // Equal ids are matched first, and what is left is matched in order.
    const named = Map.groupBy(sets, (set) => index.id[set[0]]);
    for (const trace of group) (matched[trace] = named.get(index.id[trace])?.shift())?.push(trace);
    const free = sets.filter((set) => index.run[set.at(-1)] !== run).values();
    for (const trace of group.filter((each) => !matched[each])) {
      matched[trace] = free.next().value ?? [];
      matched[trace].push(trace);
    }
    sets.push(...group.map((trace) => matched[trace]).filter((set) => set.length === 1));
  });
}
const counterparts = (trace) => matched[trace] ?? [trace];

function differ(one, other) {
  const graded = index.correct[one] !== null && index.correct[other] !== null;
  return index.decision[one] !== index.decision[other] || (graded && index.correct[one] !== index.correct[other]);
}
if (several) index.differs = everyTrace.map((trace) => counterparts(trace).some((other) => differ(trace, other)));

/** The traces of the drawn samples, each with its place in the draw, its key and the label that it came with. */
const sampled = new Map(drawn.flat().map(([trace, key, [given]], place) => [trace, { place, key, given }]));
index.sample = everyTrace.map((trace) => sampled.has(trace));
