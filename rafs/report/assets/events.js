// Clicks and keys. Each change of the view is then written to the address.

const isInView = (target) => target.getBoundingClientRect().top < innerHeight * 0.75;

const ACTIONS = {
  saveRows,
  saveLabels,
  toList: () => (openRow()?.querySelector(".id") ?? byId("search")).focus(),
  toTrace: () => {
    byId("pane").focus({ preventScroll: true });
    byId("pane").scrollIntoView();
  },
  clearAll: () => {
    view.filters.clear();
    byId("search").value = view.search = "";
    return refresh().then(showOpenRow);
  },
};

const CLICKS = {
  "[data-do]": ({ dataset }) => ACTIONS[dataset.do](),
  "[data-chart]": (target) => saveChart(target.closest(".panel"), target.dataset.chart),
  "[data-flawed]": ({ dataset }) => setLabel(JSON.parse(dataset.flawed)),
  "[data-fold]": (toggle) => setFolded(toggle, toggle.ariaExpanded === "true"),
  "[data-step]": (link) => {
    const column = link.closest("[data-column]");
    Object.assign(view, { open: Number(column.dataset.column), step: Number(link.dataset.step) });
    reveal(column, view.step).scrollIntoView();
  },
  // Enter on a row leads into its trace. So does a click, where the trace lies below the list.
  "[data-trace]": async (target, { detail }) => {
    await open(Number(target.dataset.trace));
    if (!detail || byId("pane").offsetTop > document.querySelector(".list").offsetTop) ACTIONS.toTrace();
  },
  "[data-clear]": ({ dataset }) => {
    view.filters.delete(dataset.clear);
    if (dataset.clear === "run") view.filters.delete("sample");
    return refresh();
  },
  "button[data-facet]": async (control) => {
    const { facet, value } = control.dataset;
    const wanted = !isChosen(control);
    // A sample is random only while it is whole, so it goes with no other filter.
    if (facet === "sample" || isLabelling()) {
      view.filters.clear();
      Object.assign(view, { open: null, search: (byId("search").value = "") });
    }
    setFilter(facet, wanted ? value : "");
    if (runOf(control) !== undefined) setFilter("run", wanted ? runOf(control) : "");
    await refresh();
    if (wanted && (isLabelling() || !isInView(byId("count")))) document.querySelector(".explorer").scrollIntoView();
  },
  // Ascending, descending, and back to the order of the file.
  "[data-sort]": ({ dataset: { sort } }) => {
    [view.sort, view.sign] = view.sort !== sort ? [sort, 1] : view.sign > 0 ? [sort, -1] : [null, 1];
    return refresh(true);
  },
};

const KEYS = {
  j: () => move(1),
  k: () => move(-1),
  o: ACTIONS.toTrace,
  Escape: ACTIONS.toList,
  "/": () => byId("search").focus(),
};
const LIST_KEYS = { ArrowDown: KEYS.j, ArrowUp: KEYS.k };
const LABEL_KEYS = { f: () => setLabel(true), s: () => setLabel(false), u: () => setLabel(null) };

async function onClick(event) {
  const selector = Object.keys(CLICKS).find((each) => event.target.closest(each));
  if (!selector) return;
  await CLICKS[selector](event.target.closest(selector), event);
  writeAddress();
}

async function onInput({ target }) {
  if (target.dataset.facet) setFilter(target.dataset.facet, target.value);
  else view.search = searchable(target.value);
  await refresh();
  writeAddress({ replace: !target.dataset.facet });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  if (byId("legend").matches(":popover-open")) return;
  const keys = { ...KEYS, ...(event.target.closest("#rows") && LIST_KEYS), ...(isLabelling() && !event.repeat && LABEL_KEYS) };
  if (!Object.hasOwn(keys, event.key)) return;
  event.preventDefault();
  keys[event.key]();
  // Browsers limit how often the address may change, so a key that is held down waits until it is let go.
  addEventListener("keyup", afterKey, { once: true });
}
const afterKey = () => writeAddress({ replace: true });

unzip("excerpts").then(async (unzipped) => {
  excerpts = unzipped;
  if (several && everyTrace.every((trace) => counterparts(trace).length === 1)) {
    Object.assign(document.querySelector("[data-facet=differs]"), { disabled: true, textContent: "No problem in common" });
  }
  addEventListener("click", onClick);
  addEventListener("input", onInput);
  addEventListener("keydown", onKey);
  addEventListener("hashchange", readAddress);
  const nearEnd = { root: byId("scroller"), rootMargin: "600px" };
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && drawMoreRows(), nearEnd).observe(byId("end"));
  await readAddress();
  if (location.hash.length > 1 && view.step === null) byId("pane").scrollIntoView({ block: "nearest" });
});
