from random import Random

import pytest

from counterfactuals import held_out
from counterfactuals.styles import RESTYLINGS
from rafs import score_trace

PROBLEM = "A shop gets 12 boxes of 30 pens and sells 60. What are the rest worth at $4 each?"
TRACES = [
    "It gets 12 * 30 = 360 pens. It keeps 360 - 60 = 300 pens. That is 300 * $4 = $1,200.\nAnswer: 1200",
    "Pens: 12 x 30 = <<12*30=360>>360\nIt keeps <<360-60=300>>300.\nSo 300*4=$<<300*4=1200>>1200\n#### 1200",
    "1. **Stock:** \\(12 \\times 30 = 360\\)\n2. **Left:**\n\\[360 - 60 = 300\\]\n"
    "3. They are worth $300 \\cdot 4 = \\boxed{1200}$.",
]
ALL = RESTYLINGS | {f"held_out.{name}": restyle for name, restyle in held_out.RESTYLINGS.items()}


def restyled(name, traces):
    return [new for trace in traces for seed in range(6) if (new := ALL[name](PROBLEM, trace, Random(seed)))]


@pytest.mark.parametrize("name", ALL)
def test_a_restyling_changes_the_text_and_keeps_it_true(name):
    traces = restyled(name, TRACES)
    assert traces
    assert not set(traces) & set(TRACES)
    for trace in traces:
        result = score_trace(PROBLEM, trace, gold=1200, preset="fast")
        assert all(number in trace.replace(",", "") for number in ("360", "300", "1200"))
        assert not [check for step in result.steps for check in step.checks if check.verdict == "refuted"]
        # The held-out ones measure how well answers are read, so they may not be chosen by it.
        assert result.answer_correct or name not in RESTYLINGS


@pytest.mark.parametrize("name", RESTYLINGS)
def test_a_restyling_keeps_a_slip(name):
    for trace in restyled(name, [trace.replace("300", "310") for trace in TRACES]):
        steps = score_trace(PROBLEM, trace, preset="fast").steps
        assert any(check.verdict == "refuted" for step in steps for check in step.checks)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("remove_annotations", "It is 2*3=$<<2*3=6>>6, then <<6+1=7>>7.", "It is 2*3=$6, then 6+1 = 7."),
        ("remove_markdown", "**Step 1:** So 2**3 is **8**.", "So 2**3 is 8."),
        ("latex_to_plain", "So $6 \\div \\frac{x+1}{4} = 2^{10}$.", "So 6 ÷ ((x+1)/4) = 2^10."),
        ("latex_to_plain", "It costs $5 and $6, or \\(2\\frac{1}{2}\\) each.", None),
        ("add_annotations", "So 6 ÷ 3/4 = 8.", "So 6 ÷ 3/4 = <<6/(3/4)=8>>8."),
        ("inline_latex", "Half of 4 + 6 = 5, y - 2 + 3 = 9 and 3 + 4 = 2 + 5.", None),
        ("self_check", "So 3 + 4 = 8.\n#### 8", None),
    ],
)
def test_only_what_can_be_rewritten_faithfully_is_rewritten(name, before, after):
    assert RESTYLINGS[name](PROBLEM, before, Random(0)) == after
