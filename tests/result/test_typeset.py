from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.result import Check
from rafs.result.formulas import find_formulas
from rafs.result.typeset import MAX_FORMULAS, excerpt, expression, prose, with_expressions


def parsed(html):
    return ElementTree.fromstring(f"<div>{html}</div>")


def text_of(html):
    return "".join(parsed(html).itertext())


def check(text, claim, verdict, **fields):
    start = text.index(claim)
    return Check(claim=claim, verdict=verdict, start=start, end=start + len(claim), **fields)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"Let $x$ be \(2y\), so \[x = 4\] and $$y = 2$$", ["x", "2y", "x = 4", "y = 2"]),
        ("Then $ x + 1 $ is $ 5 $.", [" x + 1 ", " 5 "]),
        ("It is $5$ m from $2x + 3$.", ["5", "2x + 3"]),
        ("A pen costs $3, so $n$ pens cost $3n$ dollars.", ["n", "3n"]),
        (r"It costs $\$5$, or 50$\%$ more.", [r"\$5", r"\%"]),
        (r"So \boxed{\frac{1}{2}}.", [r"\boxed{\frac{1}{2}}"]),
        (r"\begin{align*}a&=b\\[2]c&=d\end{align*}", [r"\begin{align*}a&=b\\[2]c&=d\end{align*}"]),
    ],
)
def test_formulas_are_found(text, formulas):
    assert [formula.latex for formula in find_formulas(text)] == formulas
    assert len(parsed(prose(text)).findall(".//math")) == len(formulas)


@pytest.mark.parametrize(
    "text",
    [
        "Tickets cost $12 for adults and $7 for children.",
        "$5+$6=$11",
        "$.50+$.25",
        "$ 5 + $ 6 = $ 11",
        "5$ and 6$ make 11$",
        "$4*3=$<<4*3=12>>12",
        "It is $5 + $x in all",
        "It costs $20 (all prices in US$).",
        "One is $5.\n\nThe other is $x",
        r"$4 \times 3 = $ twelve",
        "2**3 + 4**2 = 24",
        "#### 18",
    ],
)
def test_money_and_plain_arithmetic_stay_as_written(text):
    assert [child.tag for child in parsed(prose(text))] == []
    assert text_of(prose(text)) == text


def test_markdown_is_drawn():
    assert prose("### Plan\n1. **Total:** \\$5") == "<b>Plan</b>\n1. <b>Total:</b> $5"


def test_percent_and_dollar_signs_in_a_formula_lose_nothing():
    assert text_of(prose(r"\(20% + 5\% = $7\)")) == "20%+5%=$7"


@pytest.mark.parametrize(
    "latex",
    [
        r"\def\a{\a\a}\a",
        r"\newcommand{\a}[1]{#1#1}" + r"\a{" * 40 + "x" + "}" * 40,
        r"\href{javascript:alert(1)}{x}",
        r"\color{white}{x}",
        r"\phantom{-}3",
        r"\hspace{99999em}x",
        r"\frac{1}{",
        "{" * 2000 + "x" + "}" * 2000,
        r"\sqrt" * 900 + " x",
        r"\sqrt" * 399 + " x",
        r"\binom{1}{" * 60 + "x" + "}" * 60,
        "x+" * 50_000 + "x",
    ],
    ids=lambda latex: latex[:16],
)
def test_hostile_latex_is_shown_as_written_on_any_thread(latex):
    with ThreadPoolExecutor(1) as pool:
        html = pool.submit(prose, rf"\({latex}\)").result()
    assert [(child.tag, child.text) for child in parsed(html)] == [("code", rf"\({latex}\)")]


def test_html_inside_a_formula_stays_text():
    drawn = parsed(prose(r"\(\text{<script>alert(1)</script>}\)"))
    assert [(each.tag, each.text) for each in drawn.find("math")] == [("mtext", "<script>alert(1)</script>")]


def test_a_step_stuck_in_a_loop_draws_only_its_first_formulas():
    html = prose("$x$ " * (MAX_FORMULAS + 2))
    assert len(parsed(html)) == MAX_FORMULAS
    assert html.endswith("$x$ $x$ ")


PIECES = [
    *"$<>&\"'{}^_%#x1 \n\0\x1b\ud800",
    "**",
    "<img src=x>",
    r"\(",
    r"\)",
    r"\[",
    r"\]",
    r"\text{",
    r"\tag{",
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join), st.integers(-5, 40), st.integers(-5, 40))
def test_any_text_gives_well_formed_markup_that_is_only_ours(text, start, end):
    checks = [Check(claim="", verdict="refuted", start=start, end=end)]
    for html in (prose(text, checks), prose(rf"\({text}\)"), expression(text), excerpt(text, 8)):
        tags = {element.tag for element in parsed(html).iter()}
        assert all(tag.startswith("m") or tag in ("div", "span", "code", "b") for tag in tags)


def test_claims_are_marked_where_they_stand():
    text = "First 2 + 2 = 4, then 3 < 2, or 1 + 1 = 3."
    checks = [
        check(text, "2 + 2 = 4", "confirmed"),
        check(text, "3 < 2", "refuted"),
        check(text, "1 + 1 = 3", "refuted", withdrawn=True),
    ]
    marks = [(mark.get("class"), mark.text) for mark in parsed(prose(text, checks))]
    assert marks == [("confirmed", "2 + 2 = 4"), ("refuted", "3 < 2"), ("withdrawn", "1 + 1 = 3")]


@pytest.mark.parametrize("verdict", ["refuted", "unchecked"])
def test_a_formula_is_confirmed_only_when_all_its_claims_are(verdict):
    text = r"\[1 + 1 = 2, y = 5\]"
    html = prose(text, [check(text, "y = 5", verdict), check(text, "1 + 1 = 2", "confirmed")])
    assert [mark.get("class") for mark in parsed(html)] == [verdict]


def test_only_latex_is_drawn_without_delimiters():
    assert "<mfrac>" in expression(r"\frac{1}{2}")
    assert expression("2^10") == "2^10"
    sentence = parsed(with_expressions(r"It claims \frac{1}{2} < 0 <b>.", [None, "\\frac{1}{2}\n< 0"]))
    assert [(child.tag, child.tail) for child in sentence] == [("math", " <b>.")]


def test_an_excerpt_cuts_no_formula():
    assert text_of(excerpt(r"Find \[x + 100\] and more", 8)) == "Find x+100…"
