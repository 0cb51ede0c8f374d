"""Checks of coding benchmarks: whether an answer was derived, recalled from training or looked up.

Each sub-package exports its own names, and `import rafs` loads none of them.
"""
