"""Choose among several replies to one problem. Each is scored with the others as its samples."""

from rafs import score_traces

PROBLEM = "Adults pay $12 and children pay $7. What do 3 adults and 4 children pay in all?"
REPLIES = [
    "The adults pay 3 * 12 = 36. The children pay 4 * 7 = 24. In all, 36 + 24 = 60. The answer is 60.",
    "The answer is 64.",
    "The adults pay 3 * 12 = 36. The children pay 4 * 7 = 28. In all, 36 + 28 = 64. The answer is 64.",
    "The children pay 4 * 7 = 28 and the adults 3 * 12 = 36. In all, 28 + 36 = 64. The answer is 46.",
]

results = score_traces([{"problem": PROBLEM, "trace": reply} for reply in REPLIES], preset="fast")
for result in sorted(results, key=lambda result: result.score, reverse=True):
    print(f"{result.score:5.1f}  {result.decision:<8} answer {result.answer}  {result.reasons[0]}")
