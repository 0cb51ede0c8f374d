// Labelling the drawn sample. A label is true for flawed, false for sound, and null for unsure.

const LABEL_WORDS = new Map([[true, "flawed"], [false, "sound"], [null, "unsure"]]);

/** The labels given here. The browser keeps them too where it can, so that a reload loses none. */
const labels = new Map();
let hasUnkeptLabels = false;

const storageName = (trace) => `rafs-label-${sampled.get(trace).key}`;
try {
  for (const trace of sampled.keys()) {
    const kept = localStorage.getItem(storageName(trace));
    if (kept !== null) labels.set(trace, JSON.parse(kept));
  }
} catch {
  // Storage is turned off.
}

const labelOf = (trace) => (labels.has(trace) ? labels.get(trace) : sampled.get(trace).given);
const labelledRun = () => Number(view.filters.get("run") ?? 0);
const sampleOfRun = () => (drawn[labelledRun()] ?? []).map(([trace]) => trace);

function labelPill(trace) {
  const label = labelOf(trace);
  const tone = label ? "review" : label === false ? "accept" : "abstain";
  return label === undefined ? "" : element("span", `pill ${tone}`, LABEL_WORDS.get(label));
}

function questionOf(trace) {
  const question = byId("question").content.firstElementChild.cloneNode(true);
  for (const choice of all("button", question)) choice.ariaPressed = choice.dataset.flawed === String(labelOf(trace));
  return question;
}

function drawLabelling() {
  document.querySelector(".explorer").classList.toggle("blind", isLabelling());
  byId("labelling").hidden = !isLabelling();
  const sample = sampleOfRun();
  byId("labelled").textContent = `${sample.filter((trace) => labelOf(trace) !== undefined).length} of ${sample.length} labelled`;
}

/** Label the trace that is on screen, and open the next. */
function setLabel(label) {
  const trace = view.open;
  if (!byId("pane").querySelector(`[data-column="${trace}"] .question`)) return;
  labels.set(trace, label);
  try {
    localStorage.setItem(storageName(trace), label);
  } catch {
    hasUnkeptLabels = true;
  }
  byId("rows").querySelector(`[data-trace="${trace}"] .decisions`)?.replaceChildren(labelPill(trace));
  byId("pane").querySelector(".question").replaceWith(questionOf(trace));
  byId("pane").focus({ preventScroll: true });
  drawLabelling();
  move(1);
}

/** The sample in the order of the draw, as far as it was labelled. */
function saveLabels() {
  const sample = sampleOfRun();
  const reached = sample.slice(0, sample.findLastIndex((trace) => labelOf(trace) !== undefined) + 1);
  const lines = reached.map((trace) => {
    const word = { true: "yes", false: "no", null: "unsure" }[labelOf(trace)];
    return csvLine([sampled.get(trace).key, index.id[trace], word, labels.has(trace) ? "" : judges[labelledRun()]]);
  });
  downloadCsv("labels.csv", ["key", "id", "flawed", "labelled_by"], lines);
  hasUnkeptLabels = false;
}

addEventListener("beforeunload", (event) => hasUnkeptLabels && event.preventDefault());
