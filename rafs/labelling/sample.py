"""The sheet of traces to label, filled in by a judge if there is one."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rafs.errors import InputError
from rafs.files import Scored
from rafs.labelling.labels import UNSURE
from rafs.labelling.population import Population
from rafs.rows import text_of

if TYPE_CHECKING:
    from rafs.config import ModelSpec
    from rafs.verifiers.judge import Judge


def draw_sample(
    rows: Iterable[Scored], size: int, seed: int, judge: "Judge | ModelSpec | str | None"
) -> list[dict[str, Any]]:
    """The rows of the sheet. They show nothing of the verdicts, which would sway whoever labels them."""
    population, steps = Population(), []
    sheet: list[dict[str, Any]] = []
    for row in rows:
        key = population.add(row).key
        sheet.append(
            {"key": key, "id": row.id, "flawed": None, "problem": row.result.problem, "trace": text_of(row)}
        )
        if judge is not None:
            steps.append([step.text for step in row.result.steps])
    drawn = [member.position for member in population.draw(size, seed)]
    if not drawn:
        raise InputError(f"there are no {'right answers' if population.has_gold else 'results'} to draw from")
    if judge is None:
        return [sheet[at] for at in drawn]

    from rafs.verifiers.judge import Judge

    judge = judge if isinstance(judge, Judge) else Judge(judge)
    verdicts = judge.verify_batch([(sheet[at]["problem"], steps[at]) for at in drawn])
    return [
        sheet[at] | {"flawed": _label(verdict), "labelled_by": judge.name}
        for at, verdict in zip(drawn, verdicts, strict=True)
    ]


def _label(steps: Sequence[float | None]) -> str:
    """Flawed if the judge rejects a step, and sound only if it has answered for all of them."""
    if any(step is not None and step < 0.5 for step in steps):
        return "yes"
    return UNSURE if None in steps or not steps else "no"
