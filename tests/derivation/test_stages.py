"""Each stage of `derive` returns a value, and leaves the earlier stages' values as they were."""

import pytest

from rafs.derivation import Passage, ancestry, derive
from rafs.derivation.builder import build_graph
from rafs.derivation.checks import run_checks
from rafs.derivation.conclusion import find_conclusion
from rafs.maths.answers import canonical
from rafs.reading import read_trace

PENS = Passage.of_problem(
    "A box holds 6 pens and there are 9 boxes. Then 4 pens are lost. How many are left?"
)


@pytest.mark.parametrize(
    ("answer", "origins"),
    [("54", []), ("50", ["inferred"]), ("77", ["nowhere"]), ("(54, 77)", ["nowhere", "symbolic"])],
)
def test_finding_the_conclusion_leaves_the_graph_as_it_was(answer, origins):
    trace = read_trace(rf"There are 6 * 9 = 54 pens. So $\boxed{{{answer}}}$.")
    passage = Passage.of_trace(trace)
    graph = build_graph(PENS, passage.reply, run_checks(PENS, passage, passage.reply), trace.answer_span)
    for _ in range(2):
        added = find_conclusion(graph, passage, trace, canonical(answer)).added
        assert [(value.index, value.origin) for value in added] == list(enumerate(origins, start=4))
    assert [value.number for value in graph.values] == [6, 9, 4, 54]


def test_a_derivation_with_a_withdrawn_claim_refers_only_to_its_own_parts():
    text = "6 * 9 = 56. Then 56 - 4 = 52. Wait, 52 is wrong: 6 * 9 = 54. Then 54 - 4 = 50. The answer is 50."
    derivation = derive(PENS, read_trace(text))
    assert [finding.withdrawn for finding in derivation.findings] == [True, False, False, False]
    assert [finding for value in derivation.values for finding in value.findings] == derivation.findings
    mentioned = [use.source for use in derivation.mentions]
    assert ancestry([*derivation.values, *mentioned, derivation.conclusion]) == set(derivation.values)
    assert derivation.answer_ancestors == ancestry([derivation.conclusion])
