import json
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from benchmarks.browser import launch
from rafs import Config
from rafs.batch import score_file
from rafs.report import write_report


@pytest.fixture(scope="session")
def examples():
    lines = (Path(__file__).parents[2] / "examples/traces.jsonl").read_text().splitlines()
    return list(map(json.loads, lines))


@pytest.fixture
def scored(tmp_path):
    """Score rows, and return the result file."""

    def score(rows, name="results.jsonl"):
        source, output = tmp_path / "traces.jsonl", tmp_path / name
        source.write_text("".join(json.dumps(row) + "\n" for row in rows))
        output.parent.mkdir(exist_ok=True)
        score_file(source, output, config=Config(preset="fast"), workers=1)
        return output

    return score


@pytest.fixture(scope="session")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


# Playwright keeps an event loop running, which must be gone before other modules' tests start theirs.
@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(program, downloads, request):
    path = program(request.param)
    with sync_playwright() as playwright:
        yield launch(playwright, path, downloads)


@pytest.fixture
def page(browser):
    """An offline page. The test fails if it logs anything, opens a dialog or asks for a second file."""
    page = browser.new_page(offline=True, viewport={"width": 1400, "height": 1000})
    faults = []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda fault: faults.append(fault))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def saved(page, downloads, tmp_path):
    """Click, and return the file that is saved. Playwright has no event for it in Firefox."""

    def click(selector):
        before = set(downloads.iterdir())
        page.click(selector)
        for _ in range(300):
            new = set(downloads.iterdir()) - before
            if (
                len(new) == 1
                and (file := new.pop()).suffix not in (".part", ".crdownload")
                and file.stat().st_size
            ):
                return Path(shutil.copy(file, tmp_path))
            page.wait_for_timeout(100)
        pytest.fail(f"{selector} saved no file")

    return click


@pytest.fixture
def visit(page, tmp_path):
    """Open the report of some result files."""

    def open_(*results, **options):
        write_report(results, tmp_path / "report.html", **options)
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("#count:not(:empty)")
        return page

    return open_
