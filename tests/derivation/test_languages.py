import pytest

from rafs.derivation import Passage, derive
from rafs.reading import read_trace
from rafs.reading.language import detect_language, separators

PROBLEMS = {
    "es": "Una mesa cuesta 2.400 euros y tres sillas cuestan 87,5 euros. ¿Cuál es el precio?",
    "pt": "Uma mesa custa R$ 2.400,00 e três cadeiras custam R$ 87,50. Qual é o preço?",
    "fr": "Une table coûte 2\u202f400 € et trois chaises coûtent 87,5 €. Quel est le prix ?",
    "de": "Ein Tisch kostet 2.400 Euro und drei Stühle kosten 87,50 Euro. Wie hoch ist der Preis?",
    "zh": "一张桌子２４００元，三把椅子87.5元。一共多少元？",
}


def verdicts(language, trace):
    found = derive(Passage.of_problem(PROBLEMS[language]), read_trace(trace))
    return [finding.verdict for finding in found.findings]


@pytest.mark.parametrize("language", PROBLEMS)
def test_a_problem_has_its_language_and_its_givens(language):
    problem = Passage.of_problem(PROBLEMS[language])
    numbers = [value.number for value in derive(problem, read_trace("")).values]
    assert (problem.language, numbers) == (language, [2400, 3, 87.5])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("3 \\cdot \\alpha = 12", "en"),
        ("Ann and José drive to La Paz.", "en"),
        ("The sign says 你好 and it is 4 feet wide.", "en"),
        ("答えは十二です。", "ja"),
        ("Ответ: 12", "ru"),
        ("الجواب هو 12", "und"),
    ],
)
def test_the_language_is_that_of_most_of_the_prose(text, language):
    assert detect_language(text) == language


def test_separators_come_from_the_language():
    assert [tuple(separators(one)) for one in ("en", "zh", "pt")] == [(".", ","), (".", ","), (",", ".")]


@pytest.mark.parametrize(
    ("language", "claim", "right", "wrong"),
    [
        ("es", "En total son 2.400 + 87,5 = {} euros.", "2.487,5", "2.497,5"),
        ("es", "2.400 + 600 = {}", "3.000", "3.100"),
        ("es", "2,400 + 87.5 = {}", "2,487.5", "2,497.5"),
        ("es", "1.125 * 2 = {}", "2,25", "2,35"),
        ("es", "2.400 / 7 = {}", "342.857", "352.857"),
        ("es", "El 20% de 2.400 = {}", "480", "490"),
        ("pt", "R$ 2.400,00 − R$ 87,50 = R$ {}", "2.312,50", "2.322,50"),
        ("pt", "$2{{,}}5 \\times 2\\,400 = {}$", "6{.}000", "6{.}100"),
        ("fr", "Étape 1 : 2 400 + 87,5 = {} €", "2 487,5", "2 497,5"),
        ("de", "Jeder zahlt 2.400 : 3 = {} Euro.", "800", "700"),
        ("zh", "一共２４００＋８７．５＝{}元，所以够了。", "２４８７．５", "２４９７．５"),
        ("zh", "第1步：3把×20元={}元", "60", "70"),
    ],
)
def test_working_is_checked_under_either_convention(language, claim, right, wrong):
    assert verdicts(language, claim.format(right)) == ["confirmed"]
    assert verdicts(language, claim.format(wrong)) == ["refuted"]


@pytest.mark.parametrize(
    ("language", "trace"),
    [
        ("es", "El doble de 3 + 4 = 14."),
        ("es", "2x = 1.500\nx = 0.75"),
        ("es", "Si $x^2 - 3x + 2 = 0$, entonces $x = 1,2$."),
        ("es", "2+3=5,5+1=6"),
        ("pt", "2 horas + 30 minutos = 150 minutos"),
        ("fr", "Jour 2 : 5 × 3 = 15"),
        ("fr", "Il y a 3 fois 4 + 1 = 13 billes."),
        ("de", "2 : 3 : 5 = 4 : 6 : 10"),
        ("de", "10:30 + 2 = 12:30"),
        ("de", "19 : 5 = 3 Rest 4"),
        ("zh", "3的平方+1=10"),
        ("zh", "5000+25000=3万元"),
        ("zh", "19÷5=3余4"),
        ("zh", "2小时+30分钟=150分钟"),
    ],
)
def test_a_claim_with_a_true_reading_is_not_refuted(language, trace):
    found = verdicts(language, trace)
    assert found and "refuted" not in found


def test_a_finding_points_into_the_text_as_written():
    text = "Der Preis ist dafür 2.400,00 + 87,50 = 2.497,50."
    found = derive(Passage.of_problem("Add them."), read_trace(text)).refuted_claims[0]
    assert (text[found.start : found.end], found.expected) == ("2.400,00 + 87,50 = 2.497,50", "2487.5")


def test_chinese_marks_end_sentences():
    assert len(read_trace("一共多少？先算桌子！再算椅子。").sentences) == 3
