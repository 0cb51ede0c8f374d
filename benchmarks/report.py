"""How soon a report of 10,000 traces is usable in Chromium. With --screenshot, redraws docs/report.png."""

import argparse
import json
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from datafiles import load, print_table
from playwright.sync_api import Page, sync_playwright
from timing import seconds

from rafs import Config, score_traces
from rafs.batch import score_file
from rafs.report import write_report

ROOT = Path(__file__).parents[1]
REPEATS = 5
WINDOW = {"width": 1400, "height": 1060}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def new_page(scale: float = 1) -> Iterator[Page]:
    """A page in a browser that has nothing cached."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        yield browser.new_page(viewport=WINDOW, device_scale_factor=scale, offline=True)


def screenshot(folder: Path) -> None:
    results, report = folder / "results.jsonl", folder / "report.html"
    score_file(ROOT / "examples/traces.jsonl", results, config=Config(preset="fast"))
    write_report(results, report)
    with new_page(scale=1.5) as page:
        page.goto(report.as_uri())
        page.wait_for_selector(".rafs-card")
        page.add_style_tag(content=".explorer > .panel { height: 676px }")
        page.screenshot(path=ROOT / "docs/report.png", full_page=True)


def write_results(data: Path, count: int, path: Path) -> None:
    """Real MATH traces, repeated. Each copy has its own problem, which is the heavier case for the page."""
    rows = load(data, "dev/processbench-math")
    results = [result.model_dump() for result in score_traces(rows, preset="fast")]
    with path.open("w", encoding="utf-8") as lines:
        for number in range(count):
            result = results[number % len(results)]
            print(
                json.dumps(result | {"id": number, "problem": f"{result['problem']} ({number})"}), file=lines
            )


def visit(report: Path, count: int) -> dict[str, float]:
    """Each action is timed until its outcome is on the page."""
    with new_page() as page:

        def opened() -> None:
            page.goto(report.as_uri())
            page.wait_for_selector(".rafs-card")

        def until_another_trace(action: Callable[[], object]) -> float:
            card = page.query_selector(".rafs-card")
            return seconds(lambda: (action(), page.wait_for_function("card => !card.isConnected", arg=card)))

        times = {"Open: whole file read, table and first trace drawn": seconds(opened)}
        times["Search every trace, the first time"] = until_another_trace(
            lambda: page.fill("#search", f"({count - 1})")
        )
        assert page.inner_text("#pane .name") == str(count - 1)
        times["Search again"] = until_another_trace(lambda: page.fill("#search", "the"))
        times["Sort by score"] = until_another_trace(lambda: page.click("[data-sort=points]"))
        times["Filter by a chart"] = until_another_trace(lambda: page.click("button[data-value=review]"))
        times["Open another trace"] = until_another_trace(lambda: page.click("#rows tr:nth-child(3)"))
        return times


def measure(data: Path, count: int, folder: Path) -> None:
    results, report = folder / "results.jsonl", folder / "report.html"
    write_results(data, count, results)
    writing = seconds(write_report, results, report)
    sizes = (f"{path.stat().st_size / 1e6:.1f}" for path in (results, report))
    print_table(
        ["Traces", "Results, MB", "Page, MB", "Writing, s"], [[f"{count:,}", *sizes, f"{writing:.1f}"]]
    )
    visits = [visit(report, count) for _ in range(REPEATS)]
    times = {action: [each[action] for each in visits] for action in visits[0]}
    print_table(
        ["In Chromium", f"Median of {REPEATS}, s", "Slowest, s"],
        ([action, f"{statistics.median(took):.2f}", f"{max(took):.2f}"] for action, took in times.items()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    job = parser.add_mutually_exclusive_group(required=True)
    job.add_argument("data", type=Path, nargs="?", help="the folder that holds train/ and dev/")
    job.add_argument("--screenshot", action="store_true", help="draw the report of examples/traces.jsonl")
    parser.add_argument("--traces", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.screenshot:
            screenshot(Path(folder))
        else:
            measure(options.data, options.traces, Path(folder))


if __name__ == "__main__":
    main()
