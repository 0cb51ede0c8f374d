"""The words that tell how a trace is laid out and where it ends."""

from rafs.maths.words import word_set

ABBREVIATIONS = word_set("mr mrs ms dr prof st mt vs e.g i.e cf eq eqn fig approx resp sq cu rs")
"""A full stop after one of these ends no sentence."""

SHORTENED = word_set("a.m p.m etc ft in lb lbs oz hr hrs min mins sec no yd mi jr")
"""A full stop after one of these ends a sentence only before a capital."""

DANGLING = word_set(
    """the an of and or but to by with from for as at into than that if then so because since which
    is are was were be can will would must we our let's its their therefore thus hence equals gives"""
)
"""Words that promise more: a line that ends in one goes on, and a trace that does was cut off."""

CONCLUDING = word_set(
    "therefore thus so hence finally consequently overall altogether conclusion answer final"
)
"""Words that open a closing sentence."""

PLANNING = word_set(
    "let let's lets next first now wait hmm suppose assume maybe perhaps consider alternatively"
)
"""Words that open a sentence about work still to do."""

OPENING = (
    CONCLUDING
    | PLANNING
    | word_set("the this these we it there since for if then however using step second third fourth")
)
"""With a capital, these start a sentence even where a formula before them has no full stop."""

CONCLUDING_ABROAD = word_set(
    """entonces así por luego finalmente portanto logo assim então donc ainsi alors finalement daher somit
    damit deshalb insgesamt folglich quindi"""
)
"""Words that open a closing sentence in Spanish, Portuguese, French, German or Italian."""

DANGLING_ABROAD = word_set(
    """el la los las de del y que con por para es son os da do dos das um uma com le les des du et est sont
    avec pour donc der die dem den und oder mit von ist sind"""
)
"""As `DANGLING`, in those languages. German can end a sentence with "ein" or "an", so they are left out."""

RETRACTING = word_set("wait hmm oops actually wrong incorrect mistake forgot redo correction")
"""Words that take back what came before."""

DOUBTING = RETRACTING | word_set("but however error instead")
"""Words that put it in doubt."""

ANNOUNCING = word_set(
    """is are was were be equals equal approximately about exactly total
    es son será serán é são foi est sont ist sind beträgt insgesamt 是 为 共 得 有 剩"""
)
"""Words that stand before the value that a sentence is about."""

CIRCUMSTANTIAL = word_set(
    """after in for per over during within with at on from by than the all each every these those his her
    their its first last next if when since given to of and step day week year base modulo mod
    en por para cada durante tras después los las em após pour chaque pendant après les dans für pro nach den
    jede jeden 每 第"""
)
"""Words that stand before a value that only sets the scene, as in "after 5 weeks"."""

EXPLAINING = word_set("because since porque pois puisque weil denn")
"""After a value, these open its explanation, in which even a calculation is not the answer."""

SUBORDINATING = EXPLAINING | word_set("after when if while given assuming where")
"""Words that open a side clause, whose values are seldom the answer."""
