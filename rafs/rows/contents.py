"""The fields and the text of a result row."""

from itertools import groupby

from rafs.files.results import Scored
from rafs.files.rows import Fields
from rafs.reading.inputs import SEPARATOR, trace_text
from rafs.reading.markup import read_markup

MIN_UNTAGGED_STEPS = 5
"""With no think tags, a shorter run of steps that were not judged is more often headings or a closing."""


def fields_of(row: Scored) -> Fields:
    """Everything that the row holds, by name."""
    return {"id": row.id, **vars(row.result), **row.columns}


def text_of(row: Scored) -> str:
    """The trace as it was scored. A row that doesn't carry it gives its steps, which lack the think tags."""
    if (trace := row.columns.get("trace")) is not None:
        return trace_text(trace)
    return SEPARATOR.join(step.text for step in row.result.steps)


def set_aside(row: Scored) -> list[range]:
    """The runs of steps of the thinking that the answer doesn't rest on, such as abandoned attempts.

    No verifier judges such a step, so its probability is exactly 1.
    """
    steps, suspect = row.result.steps, row.result.suspect_step
    unjudged = [step.probability == 1 and at != suspect for at, step in enumerate(steps[:-1])]
    if not any(unjudged):
        return []
    thinking_end = read_markup(text_of(row)).thinking_end
    runs = groupby(
        range(len(unjudged)), key=lambda at: unjudged[at] and not 0 < thinking_end <= steps[at].start
    )
    found = [list(run) for is_aside, run in runs if is_aside]
    return [range(run[0], run[-1] + 1) for run in found if thinking_end or len(run) >= MIN_UNTAGGED_STEPS]
