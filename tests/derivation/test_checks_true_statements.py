"""True statements, generated in many notations, are never refuted; and the same ones made false are."""

import math
from fractions import Fraction

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from rafs.derivation import Passage, derive
from rafs.reading import read_trace

seeded = settings(max_examples=400, derandomize=True, deadline=None)

# A notation: how a formula is wrapped, then how it writes a product, a quotient, a bracket and a power.
PLAIN = [("{}", times, over, "({})", power) for times in (" * ", "*", " x ", " × ", " times ")
         for over in ("{} / {}", "{}/{}", "{} ÷ {}") for power in ("{}^{}", "{}**{}")]  # fmt: skip
LATEX = [(wrap, times, over, bracket, "{}^{{{}}}") for wrap in ("${}$", r"\( {} \)", "\\[\n{}\n\\]", "$${}$$")
         for times in (r" \cdot ", r" \times ")
         for over in (r"\frac{{{}}}{{{}}}", r"\dfrac{{{}}}{{{}}}", r"{} \div {}")
         for bracket in ("({})", r"\left( {} \right)")]  # fmt: skip
NOTATIONS = st.sampled_from(PLAIN) | st.sampled_from(LATEX)
FRAMES = st.sampled_from(
    [
        "{}",
        "So {}.",
        "Step 2: we get {}, as needed.",
        "- {}",
        "**Total:** {}",
        "After 3 days, {} in all.",
        "1. {}",
    ]
)
TREES = st.recursive(
    st.integers(1, 2500),
    lambda inner: (
        st.tuples(st.sampled_from("+-*/"), inner, inner)
        | st.tuples(st.just("^"), st.integers(2, 12), st.integers(2, 4))
    ),
    max_leaves=6,
).filter(lambda tree: isinstance(tree, tuple))


def value(tree):
    if isinstance(tree, int):
        return Fraction(tree)
    op, a, b = tree[0], value(tree[1]), value(tree[2])
    assume(op != "/" or b)
    return (
        a + b if op == "+" else a - b if op == "-" else a * b if op == "*" else a / b if op == "/" else a**b
    )


def write(tree, notation, *, top=True, commas=False):
    _, times, over, bracket, power = notation
    if isinstance(tree, int):
        return f"{tree:,}" if commas else str(tree)
    op, a, b = tree[0], *(write(part, notation, top=False, commas=commas) for part in tree[1:])
    if op == "^":
        return power.format(a, b)
    text = over.format(a, b) if op == "/" else a + (times if op == "*" else f" {op} ") + b
    return text if top else bracket.format(text)


def findings(text):
    return derive(Passage.of_problem("Work it out."), read_trace(text)).findings


def verdicts(text):
    return [finding.verdict for finding in findings(text)]


@seeded
@given(TREES, NOTATIONS, FRAMES, st.booleans(), st.integers(0, 4))
def test_true_arithmetic_is_never_refuted(tree, notation, frame, commas, places):
    exact = value(tree)
    fraction = str(exact.numerator) if exact.denominator == 1 else f"{exact.numerator}/{exact.denominator}"
    scaled = exact * 10**places
    decimals = [f"{float(Fraction(cut(scaled), 10**places)):.{places}f}" for cut in (round, math.trunc)]
    assume(abs(exact) < 10**9)
    for result in (fraction, *decimals):
        statement = notation[0].format(f"{write(tree, notation, commas=commas)} = {result}")
        assert "refuted" not in verdicts(frame.format(statement))


@seeded
@given(TREES, st.sampled_from(LATEX), st.integers(3, 9))
def test_false_arithmetic_is_never_confirmed(tree, notation, error):
    wrong = math.floor(value(tree)) + error
    assert verdicts(notation[0].format(f"{write(tree, notation)} = {wrong}")) in (["refuted"], ["unchecked"])


def polynomial(*coefficients):
    terms = (
        f"{c:+}{power}" for c, power in zip(coefficients, ("x^2", "x", "")[-len(coefficients) :], strict=True)
    )
    return " ".join(f"{term[0]} {term[1:]}" for term in terms).removeprefix("+ ")


SMALL = st.integers(-12, 12).filter(bool)
BRIDGES = st.sampled_from([", so ", ". Simplifying gives ", "\n", ", which means ", ". Solving, we get "])


@seeded
@given(SMALL, SMALL, SMALL, BRIDGES, st.sampled_from(["${}$", r"\({}\)", r"\[ {} \]"]))
def test_a_quadratic_that_is_solved_rightly_is_confirmed(a, p, q, bridge, wrap):
    steps = [
        f"{polynomial(a, -a * (p + q), a * p * q)} = 0",
        f"{polynomial(1, -(p + q))} = {-p * q} / x",
        f"({polynomial(1, -p)})({polynomial(1, -q)}) = 0",
        f"x = {p}",
    ]
    assert verdicts(bridge.join(map(wrap.format, steps))) == ["unchecked"] + ["confirmed"] * 3


@seeded
@given(SMALL, SMALL, SMALL, SMALL, st.integers(0, 2))
def test_an_expansion_is_refuted_only_if_it_is_wrong(a, b, c, d, error):
    product = f"({polynomial(a, b)})({polynomial(c, d)})"
    claim = f"Expanding, ${product} = {polynomial(a * c, a * d + b * c + error, b * d)}$."
    assert verdicts(claim) == ["refuted" if error else "confirmed"]


@seeded
@given(st.integers(2, 900), st.integers(2, 40))
def test_true_claims_about_whole_numbers_are_confirmed(n, d):
    quotient, remainder = divmod(n, d)
    is_prime = all(n % k for k in range(2, n))
    for claim in (
        f"{n} ÷ {d} = {quotient} remainder {remainder}.",
        f"The remainder when ${n}$ is divided by ${d}$ is ${remainder}$.",
        rf"${n} \equiv {remainder - d} \pmod{{{d}}}$",
        f"Since {n} is {'not ' * bool(remainder)}divisible by {d}, we go on.",
        f"Note that \\({n}\\) is {'not ' * (not is_prime)}a prime number.",
        f"The GCD of {n} and {d} is {math.gcd(n, d)}.",
        rf"$\operatorname{{lcm}}({n}, {d}) = {math.lcm(n, d)}$",
        rf"$\sum_{{k=1}}^{{{d}}} k^2 = {d * (d + 1) * (2 * d + 1) // 6}$",
        f"${n:b}_2 = {n}$",
    ):
        found = verdicts(claim)
        assert found[-1] == "confirmed" and "refuted" not in found, claim
