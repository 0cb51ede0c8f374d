"""Verdicts on real patch sets for SWE-bench Verified. Nobody knows which of them were recalled.

The patches are only read: nothing in the archive is run.
"""

import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from datafiles import arguments, print_table

from rafs.integrity.contamination import Assessment, assess, read_solutions, summarise_assessments

# Each set, and whether its models are pooled. The last has one patch from each system.
PATCH_SETS = (("same_model_5_runs", False), ("one_shot_raw_outputs", False), ("cross_system", True))


def assessed(data: Path) -> Iterator[tuple[str, list[Assessment]]]:
    with tarfile.open(data / "agent-runs.tar.gz") as archive, tempfile.TemporaryDirectory() as folder:
        for name, pooled in PATCH_SETS:
            path = Path(folder, f"{name}.jsonl")
            path.write_bytes(archive.extractfile(f"agent-runs/patch-sets/{path.name}").read())
            yield name, assess(read_solutions(path, pool_models=pooled))


def main() -> None:
    totals, flagged = [], []
    for name, results in assessed(arguments(__doc__).parse_args().data):
        for summary in summarise_assessments(results):
            sizes = sorted({result.solutions for result in results if result.model == summary.model})
            solutions = " or ".join(map(str, sizes))
            counts = summary.verdicts.values()
            totals.append([name, summary.model or "pooled", solutions, *counts, len(summary.far_from_gold)])
        for result in results:
            if result.verdict == "contaminated" or result.far_from_gold:
                measures = result.measures
                figures = (
                    f"{value:.2f}" for value in (result.score, measures.diversity, measures.gold_closeness)
                )
                flagged.append(
                    [
                        result.id,
                        result.model or "pooled",
                        result.verdict,
                        *figures,
                        f"{measures.new_tokens:g}",
                    ]
                )
    print_table(
        ["Set", "Model", "Solutions", "Contaminated", "Genuine", "Inconclusive", "Far from gold"], totals
    )
    print_table(
        ["Problem", "Model", "Verdict", "Score", "Diversity", "Closeness to gold", "New tokens"], flagged
    )


if __name__ == "__main__":
    main()
