"""`Result`: the fields of `schema`, joined to the views that display them."""

from typing import TYPE_CHECKING

from rafs.result.schema import ResultFields

if TYPE_CHECKING:
    from rich.console import RenderableType


class Result(ResultFields):
    """The score of one trace, the decision, and the evidence for both."""

    # Each view is imported on first use, so that scoring doesn't load Rich, Jinja or the LaTeX converter.

    def __repr__(self) -> str:
        """The score and the decision in one line, so that a list of results stays readable."""
        names = ("decision", "failure", "suspect_step", "answer", "basis", "reasons")
        shown = (f"{name}={value!r}" for name in names if (value := getattr(self, name)) is not None)
        return f"Result(score={self.score:.1f}, {', '.join(shown)}, ...)"

    def __str__(self) -> str:
        """What `rafs explain` prints, without colour."""
        from rafs.result.terminal import plain_text

        return plain_text(self)

    def __rich__(self) -> "RenderableType":
        from rafs.result.terminal import explanation

        return explanation(self)

    def _repr_html_(self) -> str:
        from rafs.result.card import card, card_style

        return f"<style>{card_style()}</style>{card(self)}"
