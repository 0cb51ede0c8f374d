"""Finds what follows an answer and is no part of it: a sign-off, an offer of help, a check or a note."""

import re
from collections.abc import Sequence

from rafs.reading.spans import Span
from rafs.reading.values import MAX_SENTENCE, numbers_in, stated_value
from rafs.reading.words import CONCLUDING, CONCLUDING_ABROAD, DOUBTING

ASIDE_SENTENCES = 12
"""Sentences at the end in which an aside may start."""

_SIGN_OFF = re.compile(
    r"""\D{0,60}?(?:\b(?:
      let[ ]me[ ]know | hope(?:fully)?[ ](?:this|that|it|you) | feel[ ]free | (?:happy|glad)[ ]to | thanks?
    | good[ ]luck | hesitate | you(?:'d|’d|[ ]would)[ ]like | would[ ]you | want[ ]me[ ]to | just[ ]ask
    | (?:any|more|other|further)[ ]questions | anything[ ]else | have[ ]a[ ](?:nice|great|good)
    | if[ ]you[ ](?:want|like|wish|prefer|need[ ](?:any|more|help)\w*) | i[ ]can[ ]also
    | espero | av[ií]same | dime[ ]si | no[ ]dudes | (?:alguna|otra|más)[ ](?:duda|pregunta)s?
    | dúvidas? | avise | j['’]espère | n['’]hésitez? | autres?[ ]questions?
    | ich[ ]hoffe | (?:weitere|noch)[ ]fragen | bescheid
    )\b | 希望 | 如果(?:你|您|还有) | 如有 | 欢迎 | 请随时)""",
    re.IGNORECASE | re.VERBOSE,
)
_CONFIDENCE = re.compile(
    r"\W*+(?:confidence(?: level| score)?\W{1,6}[\d./]++"
    r"|i(?:['’]m| am) \d++% (?:sure|confident|certain)(?: (?:of|about|in) \w++(?: answer)?)?)\W*+$",
    re.IGNORECASE,
)
_STATES_A_RESULT = re.compile(r"(?:=|\banswer\b\D{0,12})\s*+\W{0,3}\d", re.IGNORECASE)
_ABOUT_THE_READER = re.compile(r"\b(?:you|your|me|shall|another|yourself|what if)\b|[¿吗]", re.IGNORECASE)
_OPEN_QUESTION = re.compile(r"\b(?:what|how|which|why)\b|^(?:or|so)\b|\d", re.IGNORECASE)
_CHECK = re.compile(
    r"""[\W_]*+(?:
      (?:(?:now|finally|just),?[ ])?(?:let['’]?s|let[ ](?:me|us)|we[ ]can|you[ ]can|to|as[ ]an?|a)?[ ]?
      (?:(?:quick(?:ly)?|sanity|double|final|cross)[ -])*+
      (?:check(?:ing)?|verif(?:y|ying|ication)|confirm(?:ation)?)
      (?:[ ](?:it|this|that|(?:the|our|my|your)[ ](?:answer|result|work|solution|maths?|calculation)s?))?
      (?:[ ]by\b|\**[ ]?[:,.–—]|\**$)
    | this[ ](?:makes[ ]sense|works) | (?:substitut|plugg|work)ing[ ](?:it[ ]|this[ ])?back(?:wards?)?[,:]
    | (?:note|indeed|tip|bonus|remark|this[ ]checks|for[ ]comparison|by[ ]the[ ]way|nota|hinweis|remarque)\b
    | (?:comprob|v[ée]rifi|prova|probe|überprüfung|kontrolle)\w*+\**(?:[ ]?[:,]|$)
    | 验[证算] | 检验 | 注[意:]
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONFIRMS = re.compile(r"[✓✔✅]|\b(?:correct|match|checks|confirm|consistent|holds|as (?:expected|required))")
_CONCLUDES = re.compile(
    rf"\W*+(?:(?:{'|'.join(sorted(CONCLUDING | CONCLUDING_ABROAD))})\b|所以|因此|故|综上)", re.IGNORECASE
)
_WORD = re.compile("[a-z]+")


def without_sign_off(text: str, sentences: Sequence[Span]) -> Sequence[Span]:
    """The sentences before a closing courtesy, a question to the reader, or a line of bare symbols."""
    end, has_value = len(sentences), False
    for index in reversed(range(max(1, end - ASIDE_SENTENCES), end)):
        written = text[slice(*sentences[index])][:MAX_SENTENCE]
        if not has_value and (_is_sign_off(written) or (index + 1 == end and _is_decoration(written))):
            end = index
        elif written.endswith(":") and _is_sign_off(written):  # It offers a list of things.
            end, has_value = index, False
        else:
            has_value = has_value or any(map(str.isdigit, written))
    return sentences[:end]


def without_check(text: str, sentences: Sequence[Span], problem: str) -> Sequence[Span]:
    """The sentences before a closing check or note. Work that goes on to a conclusion is neither."""
    for index in reversed(range(max(1, len(sentences) - ASIDE_SENTENCES), len(sentences))):
        if _CHECK.match(text, *sentences[index]):
            return sentences[:index] if _only_checks(text, sentences, index, problem) else sentences
    return sentences


def _only_checks(text: str, sentences: Sequence[Span], index: int, problem: str) -> bool:
    """Whether the sentences from `index` on neither take the answer back nor reach one."""
    before, cue, last = sentences[index - 1], sentences[index], sentences[-1]
    if not DOUBTING.isdisjoint(_WORD.findall(text[cue.start : last.end].lower())):
        return False
    written = text[last.start : last.end]
    result = stated_value(text, last, problem)
    numbers = numbers_in(text[result.start : result.end]) if result else set()
    if result and last != cue and concludes(text, last) and "both sides" not in written:
        return "=" in written and numbers <= numbers_in(problem)
    if _CONFIRMS.search(written.lower()) or not numbers_in(text[cue.start : last.start]):
        return True
    was_concluded = concludes(text, before) or "=" not in text[before.start : before.end]
    is_short = len(sentences) - index <= ASIDE_SENTENCES // 2
    known = f"{problem} {text[: cue.start]}" if was_concluded and is_short else problem
    return numbers <= numbers_in(known)


def concludes(text: str, sentence: Span) -> bool:
    """Whether a sentence opens with a word such as "therefore"."""
    return bool(_CONCLUDES.match(text, *sentence))


def _is_sign_off(sentence: str) -> bool:
    if sentence.rstrip("*)_").endswith("?"):
        is_about_the_work = _OPEN_QUESTION.search(sentence)
        is_doubt = not DOUBTING.isdisjoint(_WORD.findall(sentence.lower()))
        return not is_doubt and (not is_about_the_work or bool(_ABOUT_THE_READER.search(sentence)))
    return bool(_SIGN_OFF.match(sentence) or _CONFIDENCE.match(sentence)) and not _STATES_A_RESULT.search(
        sentence
    )


def _is_decoration(sentence: str) -> bool:
    """Such as an emoji, `QED` or a stray `**`, and not the start of a formula."""
    return not any(one.isalnum() or one in "\\$=+-([{" for one in sentence.replace("QED", ""))
