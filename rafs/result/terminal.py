"""One result for a terminal. A trace's text only ever enters as `Text`, which Rich doesn't read as markup."""

import io
from collections.abc import Iterator

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from rafs.result.schema import Check, ResultFields, Step
from rafs.result.wording import (
    correction_label,
    edit_location,
    footnotes,
    name_as_words,
    other_answers,
    refuted,
    replace_controls,
)

PLAIN_WIDTH = 100
"""Fixed, so that `str(result)` doesn't depend on the terminal."""
BAR_WIDTH = 20
"""One cell for each 0.05 of a component."""
INDENT = 2
_COLOURS = {"accept": "green", "review": "red", "abstain": "yellow"}


def explanation(result: ResultFields) -> RenderableType:
    """The decision, then the evidence for it. Whatever a colour shows is also given in words or symbols."""
    sections = {
        "Problem": _text(result.problem),
        "Steps": _steps(result) if result.steps else None,
        "Answer": _answers(result),
        "Components": _components(result),
        "Counterfactuals": _counterfactuals(result) if result.counterfactuals else None,
        "Reasons": _reasons(result),
    }
    parts: list[RenderableType] = [_headline(result)]
    for title, body in sections.items():
        if body is not None:
            parts += [Text(f"\n{title}", "bold"), Padding.indent(body, INDENT)]
    if notes := footnotes(result):
        parts.append(_text("\n" + " · ".join(notes), "dim"))
    return Group(*parts)


def plain_text(result: ResultFields) -> str:
    """The explanation with no colour, and the same wherever it is printed."""
    page = io.StringIO()
    console = Console(file=page, width=PLAIN_WIDTH, color_system=None, force_jupyter=False)
    console.print(explanation(result))
    return "\n".join(line.rstrip() for line in page.getvalue().splitlines())


def _text(text: str, style: str = "") -> Text:
    return Text(replace_controls(text), style)


def _grid(*columns: Column) -> Table:
    return Table.grid(*columns, padding=(0, 2))


def _wrapping_column() -> Column:
    """A column that wraps a long formula, which Rich would otherwise cut short."""
    return Column(overflow="fold")


def _headline(result: ResultFields) -> Text:
    colour = _COLOURS[result.decision]
    line = Text.assemble((result.decision.upper(), f"bold {colour}"), f"  score {result.score:.1f} of 100")
    if result.failure:
        line.append(f"  {name_as_words(result.failure)}", f"bold {colour}")
    if result.suspect_step is not None:
        line.append(f" from step {result.suspect_step}")
    if result.basis:
        line.append(f"  ({result.basis})", "dim")
    return line


def _steps(result: ResultFields) -> Table:
    table = _grid(
        Column(justify="right", no_wrap=True), Column(justify="right", no_wrap=True), _wrapping_column()
    )
    for index, step in enumerate(result.steps):
        is_suspect = index == result.suspect_step
        number = Text(f"▶ {index}", "bold red") if is_suspect else Text(str(index), "bold")
        table.add_row(number, Text(f"{step.probability:.0%}", "dim"), Group(*_step_lines(step)))
    return table


def _step_lines(step: Step) -> Iterator[Text]:
    text = _text(step.text)
    for check in step.checks:
        if check.verdict == "confirmed":
            text.stylize("green", check.start, check.end)
    for check in refuted(step):
        text.stylize("yellow" if check.withdrawn else "bold red", check.start, check.end)
    yield text
    yield from map(_correction, refuted(step))


def _correction(check: Check) -> Text:
    line = Text.assemble(_text(f"✗ {' '.join(check.claim.split())}", "yellow" if check.withdrawn else "red"))
    if check.expected is not None:
        line += Text.assemble(f"   {correction_label(check.expected)}: ", _text(check.expected, "bold green"))
    return line + Text("   (not relied on)" if check.withdrawn else "", "dim")


def _answers(result: ResultFields) -> Table:
    reported = Text.assemble("none found" if result.answer is None else _text(result.answer, "bold"))
    if result.answer_correct is not None:
        gold = ("  ✓ matches gold", "green") if result.answer_correct else ("  ✗ not the gold answer", "red")
        reported.append(*gold)
    table = _grid(Column(no_wrap=True), _wrapping_column())
    table.add_row("reported", reported)
    for label, value in other_answers(result):
        table.add_row(label.lower(), _text(value, "bold"))
    return table


def _components(result: ResultFields) -> Table:
    table = _grid()
    for name, value in result.components:
        if value is None:
            table.add_row(name, Text("not measured", "dim"))
        else:
            filled = round(value * BAR_WIDTH)
            bar = ("█" * filled, "blue"), ("░" * (BAR_WIDTH - filled), "dim")
            table.add_row(name, Text.assemble(f"{value:.2f}  ", *bar))
    return table


def _counterfactuals(result: ResultFields) -> Table:
    table = _grid(Column(no_wrap=True), _wrapping_column(), _wrapping_column(), Column(no_wrap=True))
    for edit in result.counterfactuals:
        outcomes = {"answer becomes": edit.expected_answer, "generator said": edit.observed_answer}
        outcome = ", ".join(f"{label} {value}" for label, value in outcomes.items() if value is not None)
        sensitivity = Text(f"sensitivity {edit.sensitivity:.2f}", "dim")
        table.add_row(edit_location(edit), _text(edit.edit), _text(outcome), sensitivity)
    return table


def _reasons(result: ResultFields) -> Table:
    table = Table.grid(Column(), _wrapping_column(), padding=(0, 1))
    for reason in result.reasons:
        table.add_row("•", _text(reason))
    return table
