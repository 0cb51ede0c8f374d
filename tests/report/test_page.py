"""The page, in a real browser."""

import json

from playwright.sync_api import expect

from rafs import score_trace
from rafs.batch import read_results, summarise

HOSTILE = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!--<script>{{ 7 * 7 }}"


def expect_listed(page, *names):
    expect(page.locator("#rows .id")).to_have_text(list(names))


def sums(count):
    return [
        {"id": number, "problem": f"Add {number} and 7.", "trace": f"{number} + 7 = {number + 7}."}
        for number in range(count)
    ]


def test_the_first_trace_is_open_with_its_slips_marked(visit, scored, examples):
    page = visit(scored(examples))
    expect(page.locator("h1")).to_contain_text("9 of 14 answers are right.")
    suspect = page.locator("#pane .suspect")
    expect(suspect.locator(".number")).to_have_text("0")
    expect(suspect.locator("mark.refuted")).to_have_text("8 * 7 = 54")
    expect(suspect.locator(".correction > span")).to_have_text(["false 8 * 7 = 54", "right value 56"])
    expect(page.locator(".counterfactuals")).to_contain_text("8 →")


def test_maths_is_drawn_and_money_is_not(visit, scored, examples):
    page = visit(scored(examples))
    page.click("#rows >> text=paint")
    above, below = (page.locator(".problem mfrac > *").nth(at).bounding_box() for at in (0, 1))
    assert above["y"] + above["height"] <= below["y"]
    page.click("#rows >> text=tickets-a")
    expect(page.locator(".problem")).to_contain_text("$12 for adults and $7")
    expect(page.locator("#pane math")).to_have_count(0)
    page.click("nav >> text=tickets-b")
    expect(page.locator("#pane .name")).to_have_text("tickets-b")


def test_every_part_of_a_chart_lists_as_many_traces_as_it_counts(visit, scored, examples):
    results = scored(examples)
    page, summary = visit(results), summarise(read_results(results))
    counts = {
        "decision": summary.decisions,
        "basis": summary.bases,
        "failure": summary.failures,
        "outcome": summary.accuracy.outcomes,
        "score": dict(enumerate(summary.scores.histogram)),
    }
    for facet, values in counts.items():
        for value, count in values.items():
            button = page.locator(f"button[data-facet={facet}][data-value='{value}']:enabled")
            expect(button).to_have_count(min(count, 1))
            if count:
                expect(button).to_contain_text(str(count))
                button.click()
                expect(page.locator("#rows tr")).to_have_count(count)
        page.click("#filters button")
        expect(page.locator("#count")).to_have_text("14 traces")
    page.locator("button[data-facet=validity]:enabled").first.click()
    expect(page.locator("#rows")).to_contain_text("rolls")
    expect(page.locator("#rows")).not_to_contain_text("ladder")


def test_proofs_can_be_listed_apart_from_estimates(visit, scored):
    slip = {"id": "slip", "problem": "Add 9 and 7.", "trace": "9 + 7 = 15."}
    page = visit(scored([*sums(2), slip]))
    page.select_option("select[data-facet=basis]", "proof")
    expect_listed(page, "slip")
    expect(page.locator("#rows .failure")).to_have_text("invalid step (proof)")
    expect(page.locator("#pane .basis")).to_have_text("(proof)")


def test_search_and_filters_combine(visit, scored, examples):
    page = visit(scored(examples))
    page.fill("#search", "  The LARGE   sheets")
    expect_listed(page, "stamps")
    page.fill("#search", "fence")
    expect_listed(page, "paint", "garden")
    page.select_option("select[data-facet=decision]", "abstain")
    expect_listed(page, "garden")
    expect(page.locator("#pane .name")).to_have_text("garden")
    page.fill("#search", "(.*")
    expect(page.locator("#end")).to_have_text("No trace matches.")
    expect(page.locator("#pane")).to_be_empty()


def test_a_heading_sorts_up_down_and_back(visit, scored, examples):
    page = visit(scored(examples))
    in_file = page.locator(".points").all_inner_texts()
    rising = sorted(in_file, key=float)
    for expected in (rising, rising[::-1], in_file):
        page.click("[data-sort=points]")
        expect(page.locator(".points")).to_have_text(expected)


def test_keys_move_and_search(visit, scored, examples):
    page = visit(scored(examples))
    for key in ("k", "j", "ArrowDown", "j", "k"):
        page.keyboard.press(key)
    expect(page.locator("#pane .name")).to_have_text("tickets-b")
    page.keyboard.type("/jacket")
    expect_listed(page, "jacket")


def test_a_long_table_is_drawn_as_it_scrolls_and_every_trace_can_be_found(visit, scored):
    page = visit(scored(sums(130)))
    expect(page.locator("h1")).to_contain_text("of 130 traces accepted")
    for drawn in (60, 120, 130):
        expect(page.locator("#rows tr")).to_have_count(drawn)
        page.locator("#end").scroll_into_view_if_needed()
    page.click("[data-sort=id]")
    expect(page.locator("#rows .id").nth(10)).to_have_text("10")
    page.fill("#search", "= 134")
    expect(page.locator(".problem")).to_have_text("Add 127 and 7.")


def test_a_link_leads_to_the_suspect_step_of_a_long_trace(visit, scored):
    steps = [*(row["trace"] for row in sums(120)), "So 126 + 1 = 128.", "The answer is 128."]
    page = visit(scored([{"problem": "Add 119, 7 and 1.", "trace": steps}]))
    page.click("text=from step 120")
    expect(page.locator(".suspect")).to_be_in_viewport()


def test_runs_stand_side_by_side(visit, scored, examples):
    bare = examples[0] | {"trace": "The answer is 37."}
    page = visit(scored(examples, "before/out.jsonl"), scored([*examples[:0:-1], bare], "after/out.jsonl"))
    expect(page.locator(".comparison [scope=col]")).to_have_text(["A before/out.jsonl", "B after/out.jsonl"])
    page.click("#rows >> text=tickets-b")
    expect(page.locator("#pane .name")).to_have_text(["tickets-b", "tickets-b"])
    page.click("text=Runs differ")
    expect_listed(page, "rolls")
    expect(page.locator("#rows .pill")).to_have_text(["A review ✓", "B abstain ✓"])
    expect(page.locator("#pane header .pill")).to_have_text(["review", "abstain"])
    left, right = (card.bounding_box() for card in page.locator(".rafs-card").all())
    assert left["x"] + left["width"] <= right["x"]
    page.click("[data-run='1'] button[data-value=abstain]")
    expect(page.locator("#filters button")).to_have_count(3)
    expect_listed(page, "rolls")


def test_html_stays_text_in_every_field(visit, scored):
    results = scored([{"problem": "Add 1 and 2.", "trace": "1 + 2 = 4.\n\nThe answer is 4."}], "<b>&.jsonl")
    row = json.loads(results.read_text())
    row |= dict.fromkeys(("id", "problem", "answer", "repaired_answer"), HOSTILE)
    row |= {"reasons": [HOSTILE], "models": {"judge": HOSTILE + "\ud800"}}
    row["steps"][0]["checks"][0] |= {"claim": HOSTILE, "expected": HOSTILE}
    row["steps"][1]["text"] = HOSTILE
    row["counterfactuals"] = [{"step": 0, "edit": HOSTILE, "method": "replay", "sensitivity": 1}]
    results.write_text(f"{json.dumps(row)}\n{json.dumps({'id': 2, 'line': 2, 'error': HOSTILE})}")
    page = visit(results)
    expect(page.locator("#pane .name")).to_have_text(HOSTILE)
    assert page.text_content(".rafs-card").count(HOSTILE) == 9
    assert page.text_content("#rows").count(HOSTILE) == 2
    assert HOSTILE in page.text_content(".errors")
    assert page.title().startswith("<b>&.jsonl")
    expect(page.locator("img")).to_have_count(0)


def test_a_file_of_error_rows_says_so(visit, scored):
    failed = scored([{"problem": "Add 1 and 2.", "trace": None}], "failed.jsonl")
    for files in ([failed], [failed, scored(sums(1))]):
        expect(visit(*files).locator(".errors")).to_contain_text("1 row could not be scored")


def test_runs_with_no_problem_in_common_say_so(visit, scored):
    page = visit(scored(sums(4)[:2], "a.jsonl"), scored(sums(4)[2:], "b.jsonl"))
    expect(page.locator("[data-facet=differs]")).to_have_text("No problem in common")
    expect(page.locator("[data-facet=differs]")).to_be_disabled()


def test_samples_are_paired_by_id_and_the_rest_in_order(visit, scored):
    def run(name, *ids):
        return scored([sums(2)[1] | {"id": one} for one in ids], name)

    page = visit(run("a.jsonl", "x", "y", "z"), run("b.jsonl", "w", "x"))
    for name, shown in {"x": ["x", "x"], "y": ["y", "w"], "z": ["z"]}.items():
        page.locator("#rows .id", has_text=f"A{name}").click()
        expect(page.locator("#pane .name")).to_have_text(shown)


def test_ids_and_compared_traces_are_in_full_view_on_small_screens(visit, scored, examples):
    rows = [row | {"id": f"benchmarks/gsm8k/main/test/some-long-model-name/{row['id']}"} for row in examples]
    page = visit(scored(rows[:3], "a.jsonl"), scored(rows[:3], "b.jsonl"))
    expect(page.locator("#pane .rafs-card")).to_have_count(2)
    for width in (390, 1024):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        for part in page.locator("#pane .rafs-card, #rows .id").all():
            right, is_cut = part.evaluate(
                "it => [it.getBoundingClientRect().right, it.scrollWidth > it.clientWidth]"
            )
            assert right <= width and not is_cut


def test_nothing_spills_off_a_phone(visit, scored, examples):
    page = visit(scored([examples[0] | {"id": "x" * 300, "trace": "y" * 300 + "\\[" + "1+" * 200 + "1\\]"}]))
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_selector(".rafs-card")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_a_notebook_gets_the_same_card_and_keeps_its_own_styles(page):
    result = score_trace("Halve 1.", r"$\frac{1}{2} = 0.7$, so the answer is 0.7.", preset="fast")
    outside = "own.offsetHeight"
    own = "<ol id=own class=steps><li class='suspect pill'>mine</li></ol>"
    page.set_content(own)
    before = page.evaluate(outside)
    page.set_content(own + result._repr_html_())
    assert page.evaluate(outside) == before
    expect(page.locator("mark.refuted mfrac")).to_be_visible()
    expect(page.locator(".rafs-card .suspect")).to_have_css("border-left-width", "3px")
