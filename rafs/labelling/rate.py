"""The rate of flawed traces, corrected by a labelled sample."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from rafs.errors import InputError
from rafs.labelling.labels import Labels, LabelsInput, read_labels
from rafs.labelling.population import Member, Population


@dataclass(frozen=True)
class CorrectedRate:
    """The share of traces whose reasoning is flawed, as the labels define that, with its 95% interval."""

    value: float
    low: float
    high: float
    of: Literal["right answers", "traces"]
    """With gold answers, the rate is that of silent failures among the right answers."""
    total: int
    labelled: int
    flawed: int
    """How many of the labels say so."""
    skipped: int
    """Drawn traces that were left blank. The interval holds whatever their labels would be."""
    labelled_by: tuple[str, ...]
    """The judges, if the sample is model-labelled."""
    groups: dict[str, dict[str, "CorrectedRate | None"]] = field(default_factory=dict, repr=False)
    """By column and value. A group with no label has `None`."""


def corrected_rate(population: Population, labels: LabelsInput | Labels) -> CorrectedRate:
    """The rate of a population and of each of its groups."""
    labels = labels if isinstance(labels, Labels) else read_labels(labels, population)
    of: Literal["right answers", "traces"] = "right answers" if population.has_gold else "traces"
    members = population.members
    if (rate := _rate(members, labels, of)) is None:
        raise InputError(f"none of the {of} has a label: fill in the column 'flawed' with yes or no")
    groups = defaultdict(list)
    for member in members:
        for group in member.groups.items():
            groups[group].append(member)
    rates = {group: _rate(own, labels, of) for group, own in groups.items()}
    return replace(rate, groups=population.breakdown.arrange(rates))


def _rate(
    members: Sequence[Member], labels: Labels, of: Literal["right answers", "traces"]
) -> CorrectedRate | None:
    from rafs.labelling.ppi import Estimate, prediction_powered

    drawn = [
        (labels.flawed[member.key], member.predicted) for member in members if member.key in labels.flawed
    ]
    given = [label for label, _ in drawn if label is not None]
    if not given:
        return None
    population = [member.predicted for member in members]
    sizes = list(Counter(member.problem for member in members).values())

    def estimate(blank: float) -> Estimate:
        filled = [blank if label is None else label for label, _ in drawn]
        return prediction_powered(filled, [predicted for _, predicted in drawn], population, sizes)

    # People skip the hard cases, so a blank is not missing at random.
    estimates = [estimate(sum(given) / len(given)), estimate(0), estimate(1)]
    return CorrectedRate(
        value=estimates[0].value,
        low=min(one.low for one in estimates),
        high=max(one.high for one in estimates),
        of=of,
        total=len(members),
        labelled=len(given),
        flawed=sum(given),
        skipped=len(drawn) - len(given),
        labelled_by=labels.judges,
    )
