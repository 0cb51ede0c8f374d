"""Says in words what the built-in verifier saw. Each note is an observation, and none is a proof."""

import textwrap
from collections.abc import Iterator
from itertools import islice

from rafs.derivation import Value
from rafs.derivation.origins import is_incidental
from rafs.derivation.quantities import noun
from rafs.maths import show
from rafs.verifiers.features.operations import dropped_givens
from rafs.verifiers.features.provenance import wrong_owners
from rafs.verifiers.features.quantities import is_relabelled
from rafs.verifiers.features.route import Claim, Route
from rafs.verifiers.operations import OperationScores

POOR_FIT = -2.0
"""Log-odds under which an operation is mentioned."""
MAX_QUOTED = 3
MAX_QUOTE_CHARACTERS = 60


def step_notes(route: Route, scored: OperationScores) -> dict[int, str]:
    """For each step in which something was seen, the first such thing."""
    notes: dict[int, str] = {}
    for claim in route.claims:
        step = claim.sentences[-1].step
        if step not in notes and (note := next(_claim_notes(route, scored, claim), None)):
            notes[step] = note
    return notes


def support_notes(route: Route, scored: OperationScores) -> list[str]:
    """What speaks against the answer being derived from the problem."""
    notes = []
    givens = [given for given in route.givens if not is_incidental(given)]
    dropped = [term.number for term in dropped_givens(route, scored) if scored.scores[term].fits > 0]
    invented = [value for value in route.values if value in route.live and value.origin == "nowhere"]
    if not any(value.origin == "given" for value in route.live):
        notes.append(
            f"The answer was not traced back to any {'number' if givens else 'formula'} of the problem."
        )
    elif dropped:
        notes.append(f"The answer does not use the problem's {_listed(dropped)}.")
    if numbers := [float(value.number) for value in invented if value.number is not None]:
        notes.append(f"No working or given was found for {_listed(numbers)}.")
    misfits = (_poor_fit(route, scored, value) for value in route.values if value in route.live)
    return [*notes, *islice(filter(None, misfits), 1)]


def _claim_notes(route: Route, scored: OperationScores, claim: Claim) -> Iterator[str]:
    text = route.derivation.trace.text
    for finding in claim.findings:
        if finding.doubted and not finding.withdrawn:
            yield f"As it was read, {_quoted(text[finding.start : finding.end])} does not hold."
    value = claim.value
    if value is None or value not in route.live:
        return
    for given, rival in wrong_owners(route, claim):
        named = min((rival.quantity.about - given.quantity.about) & claim.context)
        used, meant = _written(route, given), _written(route, rival)
        yield f"This step uses {used} and speaks of '{named}', which the problem mentions with {meant}."
    for use in value.uses if value.origin == "computed" else ():
        if is_relabelled(route, use):
            counted, written = use.source.quantity.counts, noun(use.node.unit)
            source = _written(route, use.source)
            yield f"In the problem {source} counts '{counted}', but here it counts '{written}'."
    if value.origin == "nowhere" and value.number is not None:
        flipped = any(other.number == -value.number for other in value.follows)
        found = (
            f"The working gives {show(-value.number)}, and not"
            if flipped
            else "No working or given was found for"
        )
        yield f"{found} {show(value.number)}."
    if note := _poor_fit(route, scored, value):
        yield note


def _poor_fit(route: Route, scored: OperationScores, value: Value) -> str | None:
    """A short formula on known quantities that the network finds unlikely. It knows only word problems."""
    terms = scored.by_value.get(value, [])
    if value.origin != "computed" or value.formula is None or not 0 < len(terms) <= MAX_QUOTED:
        return None
    if not route.derivation.is_english:
        return None
    known = [term for term in terms if all(part.givens and part.counts for part in term.pair or ())]
    if all(scored.scores[term].fits >= POOR_FIT for term in known):
        return None
    written = _quoted(route.derivation.passage.source(value.formula))
    return f"{written} does not look like a calculation that the question calls for."


def _written(route: Route, given: Value) -> str:
    return _quoted(route.derivation.problem.source(given.node))


def _quoted(text: str) -> str:
    return textwrap.shorten(text[: 2 * MAX_QUOTE_CHARACTERS], MAX_QUOTE_CHARACTERS, placeholder=" …")


def _listed(numbers: list[float]) -> str:
    return " or ".join(f"{number:g}" for number in list(dict.fromkeys(numbers))[:MAX_QUOTED])
