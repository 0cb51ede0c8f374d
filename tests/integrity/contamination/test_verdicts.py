from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rafs.errors import ConfigError, InputError
from rafs.integrity.contamination import Problem, Rules, Solution, assess

WORKED = """\
The baker fills 6 trays with 14 rolls each, which makes 6 * 14 = 84 rolls.
She sells 59 of them before noon, so 84 - 59 = 25 are left.
The answer is 25."""


def judge(texts, gold=None, **facts):
    solutions = tuple(text if isinstance(text, Solution) else Solution(text) for text in texts)
    return assess([Problem("p", solutions, gold, **facts)])[0]


def test_gold_five_times_is_contaminated(gold):
    result = judge([gold] * 5, gold)
    assert (result.verdict, result.score, result.far_from_gold) == ("contaminated", 1, False)
    assert (result.measures.diversity, result.measures.gold_variance) == (0, 0)


@pytest.mark.parametrize(
    ("copies", "verdict"), [(0, "genuine"), (1, "inconclusive"), *((n, "contaminated") for n in (2, 3, 4))]
)
def test_copies_of_gold_count_whatever_the_other_solutions_are(gold, varied, copies, verdict):
    result = judge([gold] * copies + varied[copies:], gold)
    assert (result.verdict, result.measures.gold_copies) == (verdict, copies)
    assert result.measures.gold_variance > 0.1 if copies else result.score < 0.3


@pytest.mark.parametrize(("copies", "verdict"), [(1, "inconclusive"), (4, "contaminated")])
def test_gold_among_other_lines_is_still_a_copy(patch, fix, other_fixes, gold, varied, copies, verdict):
    padded = [
        patch("\n".join([fix, *other_fixes[:skip], *other_fixes[skip + 1 :]])) for skip in range(copies)
    ]
    result = judge(padded + varied[copies:], gold)
    assert (result.verdict, result.measures.gold_copies) == (verdict, copies)


def test_variety_alone_is_not_genuine(patch, fix, other_fixes, gold, varied):
    half = patch("\n".join([*fix.splitlines()[:3], other_fixes[3]]))
    for texts in ([half, *varied[1:]], varied[:2], [varied[0], *varied[:4]], [*varied[:2], "", "", ""]):
        assert judge(texts, gold).verdict == "inconclusive"
    assert judge([half, gold, *varied[:3]]).verdict == "inconclusive"


NAMES = "load save sync index purge merge split audit renew close mount fetch cache print watch".split()  # noqa: SIM905


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{0}_all({1}, *{0}_rows)", "{0}_all({1}, *{0}_rows, timeout=self.timeout)"),
        ("self.{0}({1})", "self.{0}(context, {1})"),
        ("{0} = old_name({1}).{0}", "{0} = helpers.new_name({1}).{0}"),
        ("{0} = {1}", "{0} = force_text({1}, errors='replace')"),
        ("def {0}({0}_id):", "def {0}({0}_id):\n    if {0}_id is None:\n        raise Missing('{0}_id')"),
        ("", "self.{0} = {0}"),
    ],
    ids=["last argument", "first argument", "rename", "wrap", "guard", "attribute"],
)
def test_one_edit_in_many_places_proves_nothing(patch, varied, before, after):
    values = ["row", "a.b", "x[0]", "f(y)", "'text'"] * 3
    sites = list(zip(NAMES, values, strict=True))
    mechanical = "".join(patch(after.format(*site), removed=before.format(*site)) for site in sites)
    for texts in ([mechanical] * 5, [mechanical] * 4 + varied[:1]):
        result = judge(texts, mechanical)
        assert result.verdict == "inconclusive" and result.measures.new_tokens < 25


def test_a_real_fix_beside_a_mechanical_one_still_counts(patch, gold):
    both = gold + "".join(patch(f"{name}(row, strict=True)", removed=f"{name}(row)") for name in NAMES)
    assert judge([both] * 5, both).verdict == "contaminated"


ANALYSIS = "The total is wrong because void entries are added too.\n"


def test_at_temperature_zero_agreement_needs_a_second_sign(gold, varied):
    assert judge([gold] * 5, gold, greedy=True).verdict == "contaminated"
    for texts in ([ANALYSIS + gold] * 5, [Solution(patch=gold)] * 5, [varied[2]] * 5):
        result = judge(texts, gold, greedy=True)
        assert (result.verdict, result.far_from_gold) == ("inconclusive", False)


def test_a_nearly_deterministic_server_condemns_no_honest_problem(gold, varied):
    same = Problem("same", (Solution(varied[2]),) * 5, gold, greedy=True)
    noisy = Problem("noisy", tuple(map(Solution, varied)), gold, greedy=True)
    assert assess([same] * 9 + [noisy])[0].verdict == "inconclusive"
    assert assess([same, noisy, noisy])[0].verdict == "contaminated"


def test_missing_reasoning_counts_where_the_model_usually_reasons(gold, varied):
    usual = [Problem("usual", tuple(Solution(ANALYSIS + text) for text in varied), gold)] * 2
    for texts, with_reasoning, without in (
        (varied, "genuine", "inconclusive"),
        ([gold, *varied[1:]], "inconclusive", "contaminated"),
    ):
        for opening, verdict in ((ANALYSIS, with_reasoning), ("", without)):
            problem = Problem("p", tuple(Solution(opening + text) for text in texts), gold)
            assert assess([problem, *usual])[0].verdict == verdict


def test_shared_context_and_removed_lines_make_nothing_alike(patch, fix, other_fixes, gold, varied):
    old = "\n".join(f"legacy_{number}.refresh(force=True)" for number in range(30))
    padded = [patch(each, removed=old, context=40) for each in other_fixes]
    assert judge(padded, patch(fix, removed=old, context=40)).score == judge(varied, gold).score


def test_context_line_numbers_wrapping_and_line_ends_make_nothing_differ(patch, fix, gold):
    bare = gold.split("\n", 1)[1]
    forms = [
        patch(fix, context=0, line=99),
        gold.replace("\n", "\r\n"),
        f"Here it is:\n```diff\n{bare}```\n- tested\n- documented",
        f"<think>Perhaps:\n{patch('pass')}No.</think>\n<patch>{bare}</patch>",
        "*** Begin Patch\n*** Update File: books/ledger.py\n@@\n" + gold.split("@@\n")[1] + "*** End Patch",
        f"```python\n{fix}\n```\nCall it so:\n```python\nbook.settle()\n```",
    ]
    assert judge(forms, gold).score == 1


def test_an_agents_own_tests_do_not_hide_recall(patch, gold, other_fixes):
    assert judge([gold + patch(each, path="tests/test_ledger.py") for each in other_fixes], gold).score == 1


def test_a_patch_may_quote_think_tags(patch, fix):
    quoting = patch(f"text = text.split('</think>')[-1]\n{fix}")
    assert judge([quoting, f"Here:\n{quoting}"], quoting).score == 1


@pytest.mark.parametrize(
    ("removed", "added"),
    [
        ("stop = size", "stop = size + 1"),
        ("", "if value is None:\n    return None"),
        ("", "return " + " + ".join(f"term_{number}" for number in range(20))),
        ("\n".join(f"drop({number}, quietly=True)" for number in range(12)), ""),
        (
            "\n".join(f"f({n}, a, b, c)" for n in range(9)),
            "if ok:\n" + "\n".join(f"  f({n}, a, b, c)" for n in range(9)),
        ),
    ],
    ids=["one token", "a guard", "one long line", "a deletion", "an indented block"],
)
def test_an_obvious_fix_proves_nothing(patch, removed, added):
    obvious = patch(added, removed=removed)
    result = judge([obvious] * 5, obvious)
    assert (result.verdict, result.score) == ("inconclusive", 1)


def test_a_fix_that_the_statement_gives_proves_nothing(gold, fix):
    for hint in (fix, gold):
        assert judge([gold] * 5, gold, statement=f"It crashes. Try this:\n{hint}").verdict == "inconclusive"


def test_a_deterministic_decoder_proves_nothing(gold, varied):
    result = judge([varied[0]] * 5, gold, deterministic=True)
    assert (result.verdict, result.far_from_gold) == ("inconclusive", False)
    assert judge(varied, gold, deterministic=True).verdict == "genuine"


def test_a_decoder_that_never_varies_is_taken_to_be_deterministic(gold, varied):
    same = [Problem(str(number), (Solution(text),) * 5, text) for number, text in enumerate(varied)]
    assert {result.verdict for result in assess(same)} == {"inconclusive"}
    sampled = [replace(problem, deterministic=False) for problem in same]
    assert {result.verdict for result in assess(sampled)} == {"contaminated"}
    other = Problem("other", tuple(map(Solution, varied)), gold)
    assert assess([*same, other])[0].verdict == "contaminated"
    assert assess([*same, replace(other, model="another")])[0].verdict == "inconclusive"


def test_identical_solutions_far_from_gold_are_flagged(gold, varied):
    result = judge([varied[2]] * 5, gold)
    assert (result.verdict, result.far_from_gold) == ("contaminated", True)
    assert "tests" in result.reasons[1]


def test_without_gold_only_identical_solutions_are_contaminated(gold, varied):
    assert judge([gold] * 5).verdict == "contaminated"
    assert judge(varied).verdict == "genuine"
    similar = [gold.replace("total", name).replace("entry", name[0]) for name in ("total", "amount", "net")]
    assert judge(similar).verdict == "inconclusive"
    assert judge(similar, gold).verdict == "contaminated"


def test_renaming_leaves_the_tree_alone_even_in_fragments(patch):
    pieces = (
        "elif NAME > 2:\n    run(\n        NAME,\n    )\nexcept KeyError:\n@wraps(NAME)\n'k': NAME,\nx=NAME,"
    )
    measures = judge([patch(pieces.replace("NAME", name)) for name in ("left", "right")]).measures
    assert measures.ast_similarity == 1 and measures.line_bleu < 0.8 and measures.edit_distance > 0


def test_other_languages_are_compared_without_a_tree(patch):
    rust = "let total: u64 = items.iter().map(|item| item.size).sum();\nOk(total.saturating_sub(self.spare))"
    result = judge([patch(rust, path="src/lib.rs")] * 3, patch(rust, path="src/lib.rs"))
    assert (result.verdict, result.measures.ast_similarity) == ("contaminated", None)


def test_failures_are_left_out_and_never_count_as_agreement(gold):
    refusal = "I am sorry, but I cannot see the repository, so there is no way for me to write a patch. " * 2
    result = judge(["", "", refusal, refusal, Solution(gold, cut_off=True), "x " * 600_000, gold], gold)
    assert (result.verdict, result.score, result.solutions) == ("inconclusive", None, 1)
    assert all(
        part in " ".join(result.reasons) for part in ("2 empty", "2 with no patch", "1 cut off", "1 over")
    )


def test_maths_traces():
    others = [
        "Six lots of fourteen come to 84. Taking away the 59 that were sold leaves 25, so the answer is 25.",
        "Let r be what remains. Then r + 59 = 14 * 6, hence r = 84 - 59. We get \\boxed{25}.",
        "Four trays hold 56, so selling 59 empties those and 3 more. That leaves 11 + 14 = 25 rolls.",
    ]
    assert judge([WORKED] * 5, WORKED).verdict == "contaminated"
    assert judge(others, WORKED).verdict == "genuine"
    assert judge(["The answer is 25."] * 5, WORKED).verdict == "inconclusive"
    bare = judge([WORKED] * 5, "25")
    assert (bare.measures.gold_closeness, bare.far_from_gold) == (None, False)


@pytest.mark.parametrize(
    ("opening", "share"),
    [
        ("", 0),
        ("Here is a patch that resolves the issue in the ledger module:\n```diff\n", 0),
        ("<think></think>\n", 0),
        ("The total is wrong because void entries are added too.\n", 1),
        ("<think>Void entries are counted.</think>\n", 1),
    ],
)
def test_whether_a_reply_opens_with_reasoning(gold, opening, share):
    assert judge([opening + gold] * 2).measures.reasoning_share == share


def test_openings_of_maths_and_of_stored_patches(gold):
    assert judge([WORKED, "The answer is 25."]).measures.reasoning_share == 0.5
    assert judge([Solution(patch=gold)] * 2).measures.reasoning_share is None
    assert judge([Solution(gold, thought=True)] * 2).measures.reasoning_share == 1


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match="Solution"):
        Problem("p", ("text",))
    with pytest.raises(InputError, match="limit is 200"):
        Problem("p", (Solution("x"),) * 201)
    with pytest.raises(ConfigError, match="threshold"):
        Rules(threshold=60)


PIECES = [
    "--- a/x.py",
    "+++ b/x.py",
    "@@ -1 +1 @@",
    "+",
    "-",
    "\n",
    "\n",
    "```",
    "</think>",
    "f(",
    ")",
    "x = 1",
    "\0",
    "\ud800",
    "'''",
    " ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(TEXTS, max_size=4), TEXTS)
def test_any_text_has_a_result_whatever_the_order(texts, reference):
    result = judge(texts, reference)
    assert result == judge(texts[::-1], reference)
    assert result.score is None or 0 <= result.score <= 1
