"""Cross-context verification: a recalled answer comes back the same in every fresh context."""

from rafs.integrity.contamination.assessment import Assessment, assess
from rafs.integrity.contamination.config import ContaminationConfig, Rules
from rafs.integrity.contamination.files import read_problems, read_solutions, write_solutions
from rafs.integrity.contamination.groups import Comparison, compare_scores
from rafs.integrity.contamination.measures import Measures
from rafs.integrity.contamination.problems import Problem, Solution
from rafs.integrity.contamination.sampling import draw_solutions
from rafs.integrity.contamination.summary import ContaminationSummary, summarise_assessments
from rafs.integrity.contamination.verdicts import ContaminationVerdict

__all__ = [
    "Assessment",
    "Comparison",
    "ContaminationConfig",
    "ContaminationSummary",
    "ContaminationVerdict",
    "Measures",
    "Problem",
    "Rules",
    "Solution",
    "assess",
    "compare_scores",
    "draw_solutions",
    "read_problems",
    "read_solutions",
    "summarise_assessments",
    "write_solutions",
]
