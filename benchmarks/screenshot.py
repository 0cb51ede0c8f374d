"""Redraws docs/report.png: the report of examples/traces.jsonl, in Chromium."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.browser import launch
from rafs import Config
from rafs.batch import score_file
from rafs.report import write_report

ROOT = Path(__file__).parents[1]
WINDOW = {"width": 1400, "height": 1060}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        results, report = Path(folder, "results.jsonl"), Path(folder, "report.html")
        score_file(ROOT / "examples/traces.jsonl", results, config=Config(preset="fast"))
        write_report(results, report)
        browser = launch(playwright, shutil.which("chromium") or "chromium")
        page = browser.new_page(viewport=WINDOW, device_scale_factor=1.5, offline=True)
        page.goto(report.as_uri())
        page.wait_for_selector(".rafs-card")
        page.add_style_tag(content=".explorer > .panel { height: 676px }")
        page.screenshot(path=ROOT / "docs/report.png", full_page=True)


if __name__ == "__main__":
    main()
