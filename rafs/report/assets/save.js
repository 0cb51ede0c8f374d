// Files that the page saves: the listed rows, and a chart.

function download(name, type, parts) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.click();
}

/** As in result files, an apostrophe keeps a spreadsheet from running a cell. */
function csvLine(cells) {
  const asText = (cell) => (/^\s*[=+\-@]/.test(cell) && !/^-\d+(\.\d+)?$/.test(cell) ? `'${cell}` : cell);
  return `${cells.map((cell) => `"${asText(String(cell ?? "")).replaceAll('"', '""')}"`).join(",")}\r\n`;
}

/** The byte-order mark tells Excel that the text is UTF-8. */
const downloadCsv = (name, header, lines) => download(name, "text/csv", ["\ufeff", csvLine(header), ...lines]);

async function saveRows() {
  const listed = view.filters.has("differs") ? view.listed.flatMap(counterparts) : view.listed;
  const wanted = new Set(listed);
  const fields = { id: "id", score: "points", decision: "decision", basis: "basis", failure: "failure", answer_correct: "correct", outcome: "outcome" };
  const header = ["run", ...Object.keys(fields), "problem", "trace", "model_answer", "reasons"];
  const groupNames = groupFacets.map((facet) => (header.includes(facet.slice(3)) ? facet : facet.slice(3)));
  const cellsOf = (trace, facets) => facets.map((facet) => index[facet][trace]);
  const lines = await fromTexts(
    (trace, [problem, text, answer, reasons]) =>
      wanted.has(trace) &&
      csvLine([runs[index.run[trace]], ...cellsOf(trace, Object.values(fields)), problem, text, answer, reasons.join(" "), ...cellsOf(trace, groupFacets)]),
  );
  downloadCsv("traces.csv", [...header, ...groupNames], listed.map((trace) => lines[trace]));
}

// A chart is redrawn from its layout: a rectangle for each background and rule, and a text for each line.

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  }
  made.append(...children);
  return made;
}

/** A colour in the plain form that drawing programs read. */
function paint(pixel, colour, opacity = 1) {
  pixel.clearRect(0, 0, 1, 1);
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = pixel.getImageData(0, 0, 1, 1).data;
  return { fill: `rgb(${red},${green},${blue})`, "fill-opacity": (alpha / 255) * opacity };
}

/** The lines into which a text is wrapped, each with its box. */
function* linesOf(node) {
  const range = new Range();
  let line = null;
  for (const word of node.data.matchAll(/\S/gu)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const box = range.getBoundingClientRect();
    if (line && box.top > line.box.top + box.height / 2) yield line;
    if (!line || box.top > line.box.top + box.height / 2) line = { box, start: word.index };
    line.text = node.data.slice(line.start, word.index + word[0].length);
  }
  if (line) yield line;
}

function* shapesOf(node, origin, pixel) {
  const style = getComputedStyle(node);
  if (style.display === "none" || node.matches(".save-chart")) return;
  const { left, top, width, height } = node.getBoundingClientRect();
  const [x, y] = [left - origin.left, top - origin.top];
  const background = paint(pixel, style.backgroundColor, style.opacity);
  if (background["fill-opacity"] && width) yield svgElement("rect", { x, y, width, height, rx: 2, ...background });
  if (node.matches(".histogram")) yield svgElement("rect", { x, y: y + height - 1, width, height: 1, ...paint(pixel, style.borderBottomColor) });
  const font = { "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight, ...paint(pixel, style.color) };
  for (const child of node.childNodes) {
    if (child instanceof Element) yield* shapesOf(child, origin, pixel);
    else for (const { box, text } of linesOf(child)) {
      // The baseline lies about four fifths of the way down a line's box.
      yield svgElement("text", { x: box.left - origin.left, y: box.top - origin.top + 0.8 * box.height, ...font }, text.replace(/\s+/g, " "));
    }
  }
}

function saveChart(panel, name) {
  // A table that scrolls is saved whole.
  panel.classList.add("whole");
  const origin = panel.getBoundingClientRect();
  const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const { width, height } = origin;
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": getComputedStyle(panel).fontFamily };
  const svg = svgElement("svg", attributes, ...shapesOf(panel, origin, pixel));
  panel.classList.remove("whole");
  download(`${name}.svg`, "image/svg+xml", [new XMLSerializer().serializeToString(svg)]);
}
