"""Links, keys, breakdowns, saving and labelling, in a real browser."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from rafs import Results

TWO_MODELS = Path(__file__).parents[2] / "examples/two-models.jsonl"


@pytest.fixture
def run(scored):
    return scored(list(map(json.loads, TWO_MODELS.read_text().splitlines())))


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def expect_open(page, name):
    expect(page.locator("#pane .name")).to_have_text(name)


def test_proved_silent_failures_are_counted_and_listed_apart(visit, run):
    page = visit(run)
    expect(page.locator("h1")).to_contain_text("3 proved")
    page.click("button:has-text('proved silent failure')")
    expect(page.locator("#rows .id")).to_have_text(["q2-small-1", "q6-small-1", "q7-small-1"])
    expect(page.locator("#pane .verdict strong")).to_have_text("hidden slip")
    assert re.findall(r"\w* ?silent failure", page.inner_text(".charts")) == [
        "likely silent failure",
        "proved silent failure",
    ]


def test_the_address_keeps_the_view(visit, run):
    page = visit(run, by="topic")
    page.click(".breakdown >> text=counting")
    page.fill("#search", "chairs")
    page.click("[data-sort=points]")
    page.click("#rows >> text=q2-large-2")
    expect(page).to_have_url(re.compile("trace=q2-large-2"))
    listed = page.locator("#rows .id").all_inner_texts()
    page.reload()
    expect_open(page, "q2-large-2")
    expect(page.locator("#rows .id")).to_have_text(listed)
    expect(page.locator("#search")).to_have_value("chairs")
    page.click("text=Clear all")
    expect(page.locator("#count")).to_have_text("32 traces")
    expect(page).not_to_have_url(re.compile("search"))
    page.evaluate("history.back()")
    expect(page.locator("#count")).to_have_text("4 of 32 traces")
    page.evaluate("location.hash = 'constructor=1&sort=x&trace=q6-small-1&step=2'")
    expect(page.locator("#pane .steps > li:focus")).to_contain_text("56 + 24")
    expect(page.locator("#count")).to_have_text("32 traces")


def test_sorting_keeps_the_open_trace(visit, run):
    page = visit(run)
    page.click("#rows >> text=q3-large-1")
    page.click("[data-sort=points]")
    expect(page.locator("#rows [aria-current=true] .id")).to_have_text("q3-large-1")
    expect_open(page, "q3-large-1")


def test_the_keyboard_reaches_the_trace_its_links_and_its_end(visit, scored):
    steps = [f"{number} + 7 = {number + 7}." for number in range(60)]
    row = {"problem": "Add 59, 7 and 1.", "trace": [*steps, "So 66 + 1 = 68.", "The answer is 68."]}
    page = visit(scored([row | {"id": number} for number in range(3)]))
    expect_open(page, "0")
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#pane")).to_be_focused()
    page.keyboard.press("PageDown")
    expect(page.locator("#pane .name")).not_to_be_in_viewport()
    page.keyboard.press("Tab")
    expect(page.locator(".to-suspect button")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator(".reasons button:focus")).to_have_text("Step 60")
    page.keyboard.press("Enter")
    expect(page.locator(".steps > li:focus")).to_contain_text("66 + 1 = 68")
    expect(page.locator(".steps > li:focus")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator("#rows .id:focus")).to_have_text("0")


def test_abandoned_thinking_is_folded(visit, run):
    page = visit(run)
    page.click("#rows >> text=q2-large-1")
    tried = page.locator("#pane .steps > li", has_text="9 * 17")
    expect(page.locator("#pane .steps > li", has_text="108 - 17")).to_be_visible()
    expect(tried).to_be_hidden()
    page.click(".fold button")
    expect(tried).to_be_visible()
    page.evaluate("location.hash = 'trace=q2-large-1&step=1'")
    expect(tried).to_be_focused()


def test_the_legend_explains_the_marks(visit, run):
    page = visit(run)
    page.click("button:has-text('Legend')")
    expect(page.locator("#legend >> text=Refuted by exact arithmetic")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#legend")).to_be_hidden()


def test_listed_rows_are_saved_as_text(visit, saved, scored):
    trace = '=1+1, "so"\n2 + 2 = 5. The answer is 5.'
    rows = [
        {"id": "@slip", "problem": "Add 2 and 2.", "trace": trace, "level": "é", "email": "kept@private"},
        {"id": "fine", "problem": "Add 2 and 3.", "trace": "2 + 3 = 5."},
    ]
    page = visit(scored(rows), by="level")
    page.select_option("select[data-facet=basis]", "proof")
    [row] = csv_rows(saved("#save-rows"))
    assert (row["id"], row["trace"], row["basis"], row["level"]) == ("'@slip", "'" + trace, "proof", "é")
    assert "kept@private" not in str(row) + page.content()


def test_a_chart_is_saved_as_a_drawing(visit, saved, run):
    visit(run)
    drawing = ElementTree.parse(saved("[data-chart=accuracy]")).getroot()
    texts = [shape.text for shape in drawing if shape.tag.endswith("text")]
    assert texts[texts.index("proved silent failure") + 1] == "3"
    assert "78.1%" in texts and sum(shape.tag.endswith("rect") for shape in drawing) > 7


def test_the_sample_is_labelled_blind_and_gives_a_corrected_rate(visit, saved, run):
    page, results = visit(run, sample=8), Results.load(run)
    drawn = [row["id"] for row in results.sample(8)]
    page.click("text=Label 8 traces")
    expect(page.locator("#rows .id")).to_have_text(drawn)
    for name, key in zip(drawn, "sfus", strict=False):
        expect_open(page, name)
        page.keyboard.press(key)
    expect(page.locator("#pane header")).to_be_hidden()
    page.reload()
    expect(page.locator("#labelled")).to_have_text("4 of 8 labelled")
    expect_open(page, drawn[4])
    page.click("[data-flawed=true]")
    labels = saved("text=Save labels")
    assert [row["flawed"] for row in csv_rows(labels)] == ["no", "yes", "unsure", "no", "yes"]
    rate = results.corrected_rate(labels)
    assert (rate.labelled, rate.flawed, rate.skipped) == (4, 2, 1)
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page = visit(run, labels=labels, sample=8)
    expect(page.locator(".corrected")).to_contain_text(f"{rate.value:.1%} of right answers are flawed")
    page.click("text=Label 8 traces")
    expect(page.locator("#labelled")).to_have_text("5 of 8 labelled")


def test_groups_and_column_names_stay_text(visit, scored):
    name = "<img src=x onerror=alert(1)>&=#"
    rows = [{"problem": "Add 2 and 3.", "trace": "2 + 3 = 5.", name: cell} for cell in (name, None)]
    page = visit(scored(rows), by=name)
    expect(page.locator(".breakdown button[data-facet]")).to_have_text([name, "(none)"])
    page.locator(".breakdown button[data-facet]").first.click()
    expect(page).to_have_url(re.compile("by"))
    page.reload()
    expect(page.locator("#filters")).to_have_text(f"{name}: {name}")
    expect(page.locator("#count")).to_have_text("1 of 2 traces")


def test_an_open_trace_names_its_model_and_groups(scored, visit, examples):
    page = visit(scored([examples[0] | {"model": "<b>tiny", "level": 3}]), by="level")
    assert page.inner_text("#pane h2 .groups") == "level: 3 · model: <b>tiny"
