r"""Restylings that change how a trace is written and keep what it says.

Each takes the problem, the trace and a seeded generator, which chooses among its wordings. It returns the
new text, or `None` if it finds nothing to change.

>>> from random import Random
>>> RESTYLINGS["add_annotations"]("Price 4 pens at $3.", "They cost 4 x $3 = $12.", Random(0))
'They cost 4 x $3 = $<<4*3=12>>12.'
"""

import re
from random import Random

from counterfactuals.markup import (
    FORMULA,
    MARKER,
    NUMERAL,
    formula_body,
    in_prose,
    labelled,
    latex_sum,
    pieces,
    plain_sums,
    sentences,
    table_of,
    with_answer_line,
    with_signs,
    with_sums,
)
from counterfactuals.self_checks import true_sums, undone, with_check

ANSWERS = (
    "#### {answer}",
    "A: {answer}",
    "Answer: {answer}",
    "The answer is {answer}",
    "The answer is {answer}.",
    "So the answer is {answer}.",
    "The answer is: {answer}",
    "Final answer: {answer}",
    "**Answer:** {answer}",
    "**Final Answer: {answer}**",
    "Therefore, the answer is **{answer}**.",
    "\\boxed{{{maths}}}",
    "The final answer is $\\boxed{{{maths}}}$.",
    "Thus, the answer is \\(\\boxed{{{maths}}}\\).",
    "Therefore, the final answer is:\n\\[\n\\boxed{{{maths}}}\n\\]",
    "### Final Answer\n$$\\boxed{{{maths}}}$$",
)
GREETINGS = (
    "Sure!",
    "Let's think step by step.",
    "Sure, I'd be happy to help with that.",
    "Great question! Let's break it down.",
    "To solve this problem, we will work through it step by step.",
    "Okay, let me work this out carefully.",
    "Here is the solution:",
    "Hello! Let's solve this together.",
    "Certainly. We can use the information given in the problem.",
)
SIGN_OFFS = (
    "I hope this helps!",
    "Let me know if you have any other questions.",
    "I hope it is correct.",
    "Feel free to ask if anything is unclear.",
    "That completes the solution.",
    "Happy studying! 😊",
    "Would you like me to explain any step in more detail?",
)
CHECKS = (
    "Check: {}.",
    "**Check:** {}, which matches.",
    "Let's verify: {}. This is correct.",
    "To double-check, {}, as expected.",
    "We can confirm this, since \\({}\\).",
    "Verification: {} ✓",
    "Let me check that again. {}. Yes, that's right.",
)
HEADINGS = ("## Solution", "### Step-by-step solution", "**Solution:**", "# Working", "Solution:")
PLAIN = {
    **{"times": "×", "cdot": "*", "div": "÷", "approx": "≈", "pi": "π", "pm": "±", "$": "$", "%": "%"},
    **{"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠"},
    **{"left": "", "right": "", "!": "", ",": " ", " ": " ", "quad": " "},
}


def remove_annotations(problem: str, trace: str, rng: Random) -> str:
    """Drop each `<<...>>`. One that holds the only writing of its sum is written out."""
    trace = re.sub(r"(?<==)( ?\$? ?)<<[^<>]*>>", r"\1", trace)
    trace = re.sub(rf"<<(?:{NUMERAL})=[^<>]*>>", "", trace)
    return re.sub(r"(\$?)<<([^<>=]*)=[^<>]*>>", r"\2 = \1", trace)


def remove_markdown(problem: str, trace: str, rng: Random) -> str:
    """No bold, bullets, numbering, step labels or heading marks."""
    return in_prose(r"(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(])", "", in_prose(MARKER, "", trace))


def latex_to_plain(problem: str, trace: str, rng: Random) -> str:
    """Each formula that plain text can hold is written so."""
    return FORMULA.sub(lambda formula: _plain(formula_body(formula)) or formula[0], trace)


def self_check(problem: str, trace: str, rng: Random) -> str | None:
    """One of the last sums is undone by its inverse, or done again."""
    if not (sums := true_sums(trace)):
        return None
    term = rng.choice(sums[-2:])
    return with_check(problem, trace, rng.choice([undone(term), undone(term), term]), CHECKS, ANSWERS, rng)


def answer_form(problem: str, trace: str, rng: Random) -> str | None:
    """The answer is stated in another form."""
    return with_answer_line(problem, trace, ANSWERS, rng)


def operator_glyphs(problem: str, trace: str, rng: Random) -> str:
    """Other signs for the operations, with or without spaces."""
    signs = {"*": rng.choice("*x×"), "/": rng.choice("/÷"), "-": rng.choice("--−")}
    space = rng.choice(["", " ", " "])
    trace = with_sums(
        trace,
        lambda found: (
            f"{with_signs(found['left'], signs, space)}{space}={space}"
            f"{found['money']}{found['annotation'] or ''}{found['result']}"
        ),
    )
    return re.sub(r"(?<= )\\(?:times|cdot)(?= )", rng.choice([r"\\times", r"\\cdot"]), trace)


def add_annotations(problem: str, trace: str, rng: Random) -> str:
    """A calculator annotation before each result, as in GSM8K."""

    def annotated(found: re.Match[str]) -> str:
        bare = f"{with_signs(found['left'], {}, '')}={found['result']}".replace("$", "").replace(",", "")
        if found["annotation"] or "%" in bare:
            return found[0]
        return f"{found[0].removesuffix(found['result'])}<<{bare}>>{found['result']}"

    return with_sums(trace, annotated)


def inline_latex(problem: str, trace: str, rng: Random) -> str:
    """Each plain sum becomes an inline formula."""
    signs = {"*": rng.choice(["\\times", "\\cdot"]), "/": rng.choice(["\\div", "/"])}
    form = rng.choice(["\\({}\\)", "\\( {} \\)", *["${}$"] * ("$" not in trace)])
    return with_sums(trace, lambda found: form.format(latex_sum(found, signs)))


def display_latex(problem: str, trace: str, rng: Random) -> str:
    """Each plain sum that ends its line, but for a unit, becomes a displayed formula."""
    form = rng.choice(["\\[ {} \\]", "\\[\n{}\n\\]", "$${}$$"])
    for found in reversed(list(plain_sums(trace))):
        if rest := re.match(r"((?: [a-z]+){0,3})\.?$", trace[found.end() :], re.MULTILINE):
            body = latex_sum(found, {"*": "\\times", "/": "\\div"})
            body = re.sub(r"^([\d.]+) \\div ([\d.]+) =", r"\\frac{\1}{\2} =", body)
            formula = form.format(body + f" \\text{{{rest[1]}}}" * bool(rest[1]))
            trace = (
                f"{trace[: found.start()].rstrip()}\n{formula}{trace[found.end() + rest.end() :]}".lstrip()
            )
    return trace


def line_breaks(problem: str, trace: str, rng: Random) -> str:
    """A line or a paragraph for each line or sentence, or finished sentences run together."""
    if rng.random() < 1 / 3:
        return in_prose(r"(?<=[a-z\d]\.)\n+(?=[A-Z])", " ", trace)
    return rng.choice(["\n", "\n\n"]).join(rng.choice([pieces, sentences])(trace))


def bold(problem: str, trace: str, rng: Random) -> str:
    """The sums, their results, or the labels that open a line are set in bold."""
    trace = remove_markdown(problem, trace, rng) if "**" in trace else trace
    return rng.choice(
        [
            with_sums(trace, lambda found: f"**{found[0]}**"),
            in_prose(rf"(?<== )\$?(?:{NUMERAL})(?=\.?(?:\n|$)| [a-z]{{3}})", r"**\g<0>**", trace),
            in_prose(r"(?m)^[A-Z][A-Za-z' ]+:", r"**\g<0>**", trace),
        ]
    )


def bullets(problem: str, trace: str, rng: Random) -> str:
    """A bullet before each line."""
    bullet = rng.choice(["- ", "* ", "• "])
    return labelled(trace, lambda _: bullet)


def numbering(problem: str, trace: str, rng: Random) -> str:
    """A number before each line."""
    return labelled(trace, rng.choice(["{}. ", "{}) "]).format, rng.choice(["\n", "\n\n"]))


def step_labels(problem: str, trace: str, rng: Random) -> str:
    """`Step n` before each line."""
    label = rng.choice(["Step {}: ", "**Step {}:** ", "Step {}. ", "### Step {}:\n", "## Step {}: "])
    return labelled(trace, label.format, rng.choice(["\n", "\n\n"]))


def heading(problem: str, trace: str, rng: Random) -> str:
    """A heading above the trace."""
    return f"{rng.choice(HEADINGS)}\n\n{trace}"


def greeting(problem: str, trace: str, rng: Random) -> str:
    """An opening remark."""
    return rng.choice(GREETINGS) + rng.choice(["\n", "\n\n"]) + trace


def sign_off(problem: str, trace: str, rng: Random) -> str:
    """A closing remark."""
    return f"{trace}\n\n{rng.choice(SIGN_OFFS)}"


RESTYLINGS = table_of(
    remove_annotations,
    remove_markdown,
    latex_to_plain,
    self_check,
    answer_form,
    operator_glyphs,
    add_annotations,
    inline_latex,
    display_latex,
    line_breaks,
    bold,
    bullets,
    numbering,
    step_labels,
    heading,
    greeting,
    sign_off,
)
"""In an order in which they compose: markup is removed first, then sums, lines and the whole are dressed."""


def _plain(latex: str | None) -> str | None:
    """A formula in plain text, or `None` if it needs LaTeX, as a mixed number does."""
    if latex is None or re.search(r"\d ?\\[dt]?frac", latex):
        return None
    text = re.sub(r"\\(?:text|mathrm|textbf)\{([^{}]*)\}", r" \1 ", latex.replace("{,}", ","))
    text = re.sub(r"\\([a-z]+|[$%!, ])", lambda command: PLAIN.get(command[1], command[0]), text)
    text = re.sub(r"\\sqrt\{([^{}]*)\}", r"sqrt(\1)", text)
    text = re.sub(r"\^\{([^{}]*)\}", lambda power: "^" + _grouped(power[1]), text)
    text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", _fraction, text)
    return None if re.search(r"[\\{}&]", text) else " ".join(text.split())


def _fraction(match: re.Match[str]) -> str:
    before, after = match.string[: match.start()].strip()[-1:], match.string[match.end() :].strip()[:1]
    text = f"{_grouped(match[1])}/{_grouped(match[2])}"
    return text if before in "=+-(" and after in "=+-).," else f"({text})"


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\d.]+|[a-z]", text) else f"({text.strip()})"
