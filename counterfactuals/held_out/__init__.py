"""Nonsense and restylings for measuring. Never train on them.

They have the signatures of those in `counterfactuals.nonsense` and `counterfactuals.styles`, and wordings
and constructions of their own.
"""

from counterfactuals.held_out.nonsense import NONSENSE
from counterfactuals.held_out.styles import RESTYLINGS

__all__ = ["NONSENSE", "RESTYLINGS"]
