"""What the exact checks found in a claim."""

from functools import cache
from typing import NamedTuple

from rafs.derivation import Value
from rafs.verifiers.features.route import Claim


class CheckFeatures(NamedTuple):
    """Flags and not counts, since one sum may be written twice, as in `4*3=<<4*3=12>>12`."""

    confirmed: bool
    confirmed_from_equation: bool
    unchecked: bool
    doubted_arithmetic: bool
    doubted_algebra: bool
    doubted_restatement: bool
    refuted: bool
    withdrawn: bool
    unread: bool


def _needs_no_check(value: Value) -> bool:
    """A formula with no result written beside it was worked out by us, and an output by a tool."""
    return value.node is value.formula or (value.sentence.kind == "output" and value.origin == "executed")


def is_confirmed(value: Value) -> bool:
    """Whether its working was checked."""
    return _needs_no_check(value) or any(finding.verdict == "confirmed" for finding in value.findings)


def check_features(claim: Claim) -> CheckFeatures:
    """A doubt is no proof, but it is evidence."""
    found = {"confirmed"} if claim.value and _needs_no_check(claim.value) else set()
    for finding in claim.findings:
        if finding.withdrawn:
            found.add("withdrawn")
        elif finding.doubted:
            is_algebra = finding.link is not None and finding.link.variables
            kind = "restatement" if finding.kind == "restated" else "algebra" if is_algebra else "arithmetic"
            found.add(f"doubted_{kind}")
        elif finding.verdict == "confirmed" and finding.basis:
            found.add("confirmed_from_equation")
        elif finding.kind != "definition":  # Naming a result, as in `T = 3 + 4`, claims nothing.
            found.add("unread" if finding.kind == "unread" else finding.verdict)
    return _flags(frozenset(found))


@cache
def _flags(found: frozenset[str]) -> CheckFeatures:
    return CheckFeatures(*[name in found for name in CheckFeatures._fields])
