"""The wordings of the nonsense that the verifier is trained on. See `narration.Wordings` for the fields."""

BARE = {"+-*/": ["{sum}"]}
GENERIC = {
    "+-*/": [
        "We have {sum}.",
        "Then {sum}.",
        "Next, we compute {sum}.",
        "This gives {sum}.",
        "So we get {sum}.",
        "Now calculate:\n{sum}",
        "Using the given values, {sum}.",
        "It follows that {sum}.",
        "Substituting, we find {sum}.",
        "The value is {sum}.",
    ],
    "+": ["Adding these, {sum}.", "The total is {sum}.", "Add {a} and {b}: {sum}.", "The sum is {sum}."],
    "-": ["Subtracting, {sum}.", "The difference is {sum}.", "That leaves {sum}."],
    "*": ["Multiplying, we get {sum}.", "The product is {sum}.", "Multiply {a} by {b}: {sum}."],
    "/": ["Dividing, we get {sum}.", "The quotient is {sum}.", "Divide {a} by {b}: {sum}."],
}
TOPICAL = {
    "+-*/": [
        "{name} has {sum} {unit}.",
        "There are {sum} {unit}.",
        "The number of {unit} is {sum}.",
        "Since {fact}, there are {sum} {unit}.",
        "{fact}, so that is {sum} {unit}.",
        "We know that {fact}. This means {name} has {sum} {unit}.",
        "For the {noun}, {name} needs {sum} {unit}.",
        "Calculate the {unit} for the {noun}:\n{sum}",
        "Next, we find the number of {unit}: {sum}.",
        "{unit} = {sum}",
        "{unit}: {sum}",
        "To find {asked}, we compute {sum}.",
    ],
    "+": [
        "In total, {name} has {sum} {unit}.",
        "Adding the {unit_a} and the {unit_b} gives {sum} {unit}.",
        "Together, the {unit_a} and {unit_b} come to {sum}.",
        "Total {unit} = {sum}",
        "Then add the {unit_b} to find the total number of {unit}: {sum}",
    ],
    "-": [
        "{name} has {sum} {unit} left.",
        "After the {unit_b}, there are {sum} {unit} remaining.",
        "Subtract the {unit_b} from the {unit_a}: {sum}.",
        "Remaining {unit} = {sum}",
        "That is {sum} more {unit}.",
    ],
    "*": [
        "The {unit_a} come to {sum} {unit} in all.",
        "Multiply the number of {unit_a} by the number of {unit_b}: {sum}.",
        "For all the {unit_b}, {name} gets {sum} {unit}.",
        "The total for the {noun} is {sum} {unit}.",
    ],
    "/": [
        "Each of the {unit_b} gets {sum} {unit}.",
        "Divide the {unit_a} by the {unit_b}: {sum}.",
        "That makes {sum} {unit} per {noun}.",
        "{name} splits the {unit_a} into {sum} {unit} each.",
    ],
}
MATHEMATICAL = {
    "+-*/": [
        "The {noun} is {sum}.",
        "From the given {noun}, we obtain {sum}.",
        "By the formula for the {noun}, {sum}.",
        "Since {fact}, we have {sum}.",
        "Substitute the values into the expression for the {noun}:\n{sum}",
        "Simplifying, the {noun} equals {sum}.",
        "To determine {asked}, we evaluate {sum}.",
        "By symmetry, the {noun} must be {sum}.",
        "Now we calculate the {noun}:\n{sum}",
    ]
}
PLANS = (
    "To find {asked}, we go step by step.",
    "We need to determine {asked}.",
    "To determine {asked}, we need to look at the {noun} first.",
    "Let's calculate {asked}.",
    "The problem asks: {question}",
)
CONCLUSIONS = (
    "Therefore, {asked} is {answer}.",
    "So {asked} is {answer}.",
    "Thus, {asked} is \\(\\boxed{{{maths}}}\\).",
    "Hence {asked} is **{answer}**.",
)
LEAPS = (
    "From this, the required form follows.",
    "Putting this back into the problem gives the result.",
    "Simplifying, we arrive at the answer.",
    "This determines the {noun}.",
)
UNKNOWNS = (
    "Let {x} be {asked}.",
    "Let {x} represent the number of {noun}.",
    "We set up an equation for the {noun}.",
    "Call the unknown {x}.",
)
EQUATIONS = ("{}", "Then {}.", "We have \\({}\\).", "According to the problem, {}.", "This gives ${}$.")
PLATITUDES = (
    "We need to consider all of the information carefully.",
    "First, we identify what is known about the {noun}.",
    "The key is to see how the {noun} relate to each other.",
    "We set up the appropriate equation and solve it.",
    "Applying the standard formula, everything simplifies.",
    "After doing the arithmetic, we obtain {asked}.",
    "Combining these facts gives {asked}.",
    "It is easy to see what the {noun} must be.",
    "This is a well-known result.",
    "Taking each of the {noun} into account, we add up the parts.",
    "Checking the conditions, we see that they all hold.",
    "By careful reasoning, only one value is possible.",
    "Next, we work out the {noun} from what we are told.",
)
