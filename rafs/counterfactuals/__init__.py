"""Edits to a trace, and what becomes of its answer."""

from rafs.counterfactuals.edits import Edit, replay_edits

__all__ = ["Edit", "replay_edits"]
