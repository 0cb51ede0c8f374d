"""Catch a right answer that comes from wrong working, with no reference answer and nothing to download."""

from rafs import score_trace

PROBLEM = "A bakery fills 8 trays with 7 rolls each and sells 19 rolls. How many rolls are left?"
TRACE = """The trays hold 8 * 7 = 54 rolls.

After the sale, 54 - 19 = 37 rolls are left.

The answer is 37."""

result = score_trace(PROBLEM, TRACE, preset="fast")
print(result)
