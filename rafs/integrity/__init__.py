"""Was a coding benchmark's answer derived, or was it recalled or looked up?

Each sub-package exports its own names, and `import rafs` loads none of them.
"""
