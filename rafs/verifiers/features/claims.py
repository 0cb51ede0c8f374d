"""What the exact checks found in a sentence."""

from collections.abc import Sequence

from rafs.verifiers.features.view import Features, View


def observe(view: View, rows: Sequence[Features]) -> None:
    """Counts by verdict and kind. A doubt is no proof, but it is evidence."""
    for finding in view.derivation.findings:
        row = rows[finding.sentence.index]
        state = "withdrawn" if finding.withdrawn else "doubted" if finding.doubted else finding.verdict
        names = (state,) if state in ("refuted", "withdrawn") else (state, f"{state}_{finding.kind}")
        for name in names:
            row[name] = row.get(name, 0) + 1
