// The open trace: its card, with links to its steps and the abandoned thinking folded.

const SAMPLES_LISTED = 24;

async function open(trace, step = null) {
  Object.assign(view, { open: trace, step });
  markOpenRow();
  const shown = trace === null ? [] : isLabelling() ? [trace] : counterparts(trace);
  const columns = await Promise.all(shown.map(columnOf));
  if (view.open !== trace) return;
  const hadFocus = byId("pane").contains(document.activeElement);
  byId("pane").replaceChildren(...columns);
  byId("pane").scrollTo(0, 0);
  if (hadFocus) byId("pane").focus({ preventScroll: true });
  if (step !== null) reveal(columns[shown.indexOf(trace)], step)?.scrollIntoView();
}

async function columnOf(trace) {
  const card = await cardOf(trace);
  const title = element("h2", "", runLetter(trace), element("span", "name", index.id[trace]));
  if (several) title.append(element("span", "note", runs[index.run[trace]]));
  const column = element("div", "", title);
  column.dataset.column = trace;
  column.insertAdjacentHTML("beforeend", card);
  if (isLabelling()) {
    if (sampled.has(trace)) title.after(questionOf(trace));
    return column;
  }
  const groups = groupFacets.map((facet) => `${facet.slice(3)}: ${index[facet][trace]}`);
  if (groups.length) title.append(element("span", "note groups", groups.join(" · ")));
  if (index.failure[trace]) column.querySelector(".verdict strong").textContent = spoken(index.failure[trace]);
  linkSteps(column);
  const steps = stepsOf(column);
  for (const [first, last] of folds[trace] ?? []) fold(steps.slice(first, last + 1), first, last);
  column.append(otherSamples(trace));
  return column;
}

const stepsOf = (column) => [...all(".steps > li:not(.fold)", column)];

/** Make a link of the step that each reason names. A quotation may number the steps in its own way. */
function linkSteps(column) {
  const { length } = stepsOf(column);
  for (const line of all(".to-suspect, .reasons li", column)) {
    for (const node of [...line.childNodes].filter(({ nodeType }) => nodeType === Node.TEXT_NODE)) {
      const found = /^([^"]*?)\b((?:from )?step (\d+))\b/i.exec(node.data);
      if (!found || Number(found[3]) >= length) continue;
      node.replaceWith(found[1], button("link", { step: found[3] }, found[2]), node.data.slice(found[0].length));
      break;
    }
  }
}

function fold(steps, first, last) {
  const name = first === last ? `Step ${first}` : `Steps ${first} to ${last}`;
  const toggle = button("", { fold: steps.length }, `${name}: thinking that the answer does not rest on`);
  steps[0].before(element("li", "fold", toggle));
  for (const step of steps) step.classList.add("aside");
  setFolded(toggle, true);
}

function setFolded(toggle, folded) {
  toggle.ariaExpanded = !folded;
  let step = toggle.parentElement;
  for (let left = Number(toggle.dataset.fold); left > 0; left--) (step = step.nextElementSibling).hidden = folded;
}

/** A step of a card, unfolded and with the focus on it. */
function reveal(column, number) {
  const step = stepsOf(column)[number];
  if (!step) return null;
  let before = step;
  while (before.hidden) before = before.previousElementSibling;
  if (before !== step) setFolded(before.firstElementChild, false);
  step.tabIndex = -1;
  step.focus({ preventScroll: true });
  return step;
}

function otherSamples(trace) {
  const others = samplesOf(trace).filter((other) => other !== trace);
  if (!others.length) return "";
  const links = others.slice(0, SAMPLES_LISTED).map((other) => {
    const link = button(`pill ${index.decision[other]}`, { trace: other }, index.id[other]);
    link.title = index.decision[other];
    return link;
  });
  const rest = others.length > links.length ? `and ${others.length - links.length} more` : "";
  return element("nav", "", element("span", "note", "Same problem"), ...links, element("span", "note", rest));
}

/** The open trace's row, drawn and scrolled to within the list. */
function openRow() {
  const place = Math.max(view.listed.indexOf(view.open), 0);
  if (place >= byId("rows").children.length) drawMoreRows(place + 1);
  const [row, list] = [byId("rows").children[place], byId("scroller")];
  if (!row) return null;
  const [box, frame] = [row, list].map((each) => each.getBoundingClientRect());
  const top = frame.top + byId("table").tHead.offsetHeight;
  list.scrollTop += Math.min(box.top - top, 0) || Math.max(box.bottom - frame.bottom, 0);
  return row;
}

function move(by) {
  const place = view.listed.indexOf(view.open) + by;
  if (!(place in view.listed)) return;
  const isReading = byId("pane").contains(document.activeElement);
  open(view.listed[place]);
  const row = openRow();
  if (!isReading) row.querySelector(".id").focus();
  else if (byId("pane").getBoundingClientRect().top < 0) byId("pane").scrollIntoView();
}
