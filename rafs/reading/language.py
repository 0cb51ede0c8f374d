"""Tells which language a text is in, and how that language writes numbers."""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from rafs.maths.words import lower_words, word_set

ENGLISH = "en"
OTHER_SCRIPT = "und"
"""BCP 47's "undetermined", for a script such as Arabic or Thai that is not told apart."""

SAMPLE = 500
"""The characters that are read at each of a long text's start, middle and end."""
MIN_WORDS = 2
"""It takes this many words of another language to leave English, since one may be a name."""

# Frequent words of maths solutions. None is a common English word, a unit, a name or a LaTeX command.
_WORDS = {
    ENGLISH: "the of and to is are that this we it for with be by has have each how what many much if then"
    " therefore answer find let she he they from which his her",
    "es": "el la los las de del en es que un una por para con se su sus cada como entonces tanto respuesta"
    " tiene tienen tenemos hay son más cuántos cuántas cuánto cuál qué número paso primero luego así cuesta"
    " cuestan quedan resultado suma precio ahora igual entre está",
    "pt": "os da das dos de em é que um uma por para com se seu sua cada como então portanto resposta tem"
    " têm temos há são mais quantos quantas quanto qual não número passo primeiro depois assim custa"
    " custam restam resultado soma preço agora igual entre está ao na foi restante valor",
    "fr": "le la les de des du en est que un une pour avec se sa ses chaque donc alors réponse il elle nous"
    " sont combien quel quelle nombre étape coûte coûtent reste résultat somme prix et dans à au aux ce qui"
    " fait soit entre",
    "de": "der das des dem ein eine einen einem ist sind und für mit von zu im sie wir es hat haben jede"
    " jeder jedes wie viel viele antwort anzahl schritt kostet kosten ergebnis summe preis insgesamt beträgt"
    " ergibt daher nicht auf lautet bleiben zahl",
    "it": "il la le gli di del della è che un una con si ogni quindi allora risposta ha hanno abbiamo sono"
    " più quanti quante quanto qual numero passo costa costano risultato somma prezzo totale nel dei",
}
_LANGUAGES_OF: dict[str, list[str]] = {}
for _language, _words in _WORDS.items():
    for _word in word_set(_words):
        _LANGUAGES_OF.setdefault(_word, []).append(_language)
_FOREIGN = frozenset(word for word, languages in _LANGUAGES_OF.items() if languages != [ENGLISH])

_WORD = re.compile(r"(?<![\w\\])[^\W\d_]++")
_SCRIPT = re.compile(
    r"(?P<ja>[\u3041-\u30fa]++)|(?P<zh>[\u4e00-\u9fff]++)|(?P<ko>[\uac00-\ud7a3]++)|(?P<ru>[\u0400-\u04ff]++)"
    # Greek comes in words of four letters or more; fewer are variables.
    rf"|(?P<{OTHER_SCRIPT}>[\u0530-\u1cff]++|[\u0386-\u03ce]{{4,}}+)"
)


class Separators(NamedTuple):
    """The marks in a number such as `1.250,5`."""

    decimal: str
    group: str


def detect_language(text: str) -> str:
    """Tell which language most of a text's prose is in, in time that doesn't grow with its length.

    Args:
        text: A problem, a trace, or a part of one.

    Returns:
        `"en"`, `"es"`, `"pt"`, `"fr"`, `"de"` or `"it"` by its words; `"zh"`, `"ja"`, `"ko"` or `"ru"` (any
        Cyrillic) by its script; or `"und"` for any other script. Bare maths, and a language in Latin
        letters that is not listed, count as English.

    Example:
        >>> [detect_language(text) for text in ("La respuesta es 12.", "答案是12。", "3 * 4 = 12")]
        ['es', 'zh', 'en']
    """
    if len(text) > 3 * SAMPLE:
        middle = (len(text) - SAMPLE) // 2
        text = f"{text[:SAMPLE]} {text[middle : middle + SAMPLE]} {text[-SAMPLE:]}"
    # English has a "the" in about every 100 characters. A third of that settles it without a word count.
    if text.count(" the ") * 300 > len(text) and text.isascii():
        return ENGLISH
    if text.isascii() and _FOREIGN.isdisjoint(lower_words(text.lower())):
        return ENGLISH
    votes = Counter({ENGLISH: 0})
    for word in _WORD.findall(text.lower()):
        for language in _LANGUAGES_OF.get(word, ()):
            votes[language] += 1
    if not text.isascii():
        for run in _SCRIPT.finditer(text):
            votes[str(run.lastgroup)] += len(run[0])
        if votes["ja"]:  # Japanese is written with Chinese characters too.
            votes["ja"] += votes.pop("zh", 0)
    language, count = votes.most_common(1)[0]
    return language if count >= MIN_WORDS else ENGLISH


@cache
def separators(language: str) -> Separators:
    """Look up how a language writes numbers, in the Unicode CLDR.

    Args:
        language: A code from `detect_language`.

    Returns:
        Its decimal mark and its group mark. Where the group mark is a space, writers use any kind of space.

    Example:
        >>> separators("de")
        Separators(decimal=',', group='.')
    """
    if language == ENGLISH:  # Spares most runs the tenth of a second that Babel takes to load.
        return Separators(".", ",")
    from babel.numbers import get_decimal_symbol, get_group_symbol

    return Separators(get_decimal_symbol(language), get_group_symbol(language))
