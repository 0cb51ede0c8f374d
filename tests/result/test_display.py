import io
import subprocess
import sys

from rich.console import Console

from rafs import score_trace
from rafs.result import Counterfactual


def lines_of(result):
    return [" ".join(line.split()) for line in str(result).splitlines()]


def test_repr_is_the_verdict_in_one_line(silent_failure):
    shown = repr(silent_failure)
    assert "\n" not in shown
    assert "decision='review', failure='silent_failure', suspect_step=1, answer='37'" in shown
    assert "We count the rolls" not in shown


def test_print_marks_the_step_that_the_reasons_name(silent_failure):
    lines = lines_of(silent_failure)
    (marked,) = (line for line in lines if "▶" in line)
    assert marked.startswith("▶ 1 ")
    assert marked.endswith("The trays hold 8 * 7 = 54 rolls.")
    assert lines[lines.index(marked) + 1] == "✗ 8 * 7 = 54 right value: 56"
    assert any(line.startswith("• Step 1 ") for line in lines)
    assert {"consensus not measured", "reported 37 ✓ matches gold", "once mended 37"} <= set(lines)


def test_a_miscopied_answer_stands_beside_the_derived_one():
    result = score_trace(
        "What is 6 times 7, plus 15?", "6 * 7 = 42.\n\n42 + 15 = 57.\n\n#### 75", preset="fast"
    )
    assert {"reported 75", "steps reach 57"} <= set(lines_of(result))


def test_an_empty_trace_is_shown():
    result = score_trace("What is 6 times 7?", "", preset="fast")
    assert "reported none found" in lines_of(result)
    assert "none found" in result._repr_html_()


def test_what_a_generator_said_is_shown(silent_failure):
    edit = Counterfactual(step=1, edit="54 → 60", method="generator", observed_answer="4321", sensitivity=0)
    changes = {"counterfactuals": [edit], "models": {"generator": "tiny"}, "calibrated": False}
    result = silent_failure.model_copy(update=changes)
    for view in (str(result), result._repr_html_()):
        assert "4321" in view
        assert "generator: tiny · thresholds not calibrated" in view


def test_escape_codes_and_markup_stay_text_in_a_terminal(silent_failure):
    hostile = "\x1b]0;x\x07 \x9b2J \u202e \ud800 [/red] [link=a]b :smile:"
    step = silent_failure.steps[1]
    check = step.checks[0].model_copy(update={"claim": hostile, "expected": hostile})
    edit = Counterfactual(step=0, edit=hostile, method="replay", expected_answer=hostile, sensitivity=1)
    result = silent_failure.model_copy(
        update=dict.fromkeys(("problem", "answer", "repaired_answer"), hostile)
        | {"steps": [step.model_copy(update={"text": hostile, "checks": [check]})], "reasons": [hostile]}
        | {"counterfactuals": [edit], "models": {"judge": hostile}}
    )
    screen = io.StringIO()
    Console(file=screen, width=200, color_system=None).print(result)
    assert screen.getvalue().count("␛]0;x␇ �2J � � [/red] [link=a]b :smile:") == 10
    assert screen.getvalue().replace("\n", "").isprintable()
    assert "\x1b" not in repr(result)


def test_a_long_formula_is_folded_and_never_cut():
    result = score_trace("Count.", ["Q" * 500, "The answer is 3."], preset="fast")
    assert str(result).count("Q") == 500


def test_scoring_imports_no_display_library():
    script = (
        "import sys, rafs; repr(rafs.score_trace('1 + 1?', '1 + 1 = 2', preset='fast'));"
        "print(sorted({'rich', 'jinja2', 'math_core'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
