"""One result as HTML: what a notebook shows, and what the report opens."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from rafs.result import wording
from rafs.result.schema import ResultFields
from rafs.result.typeset import edit, expression, prose, with_expressions


@cache
def templates(package: str) -> Environment:
    """The templates in a package's `assets` folder. Whatever they print is escaped."""
    environment = Environment(
        loader=PackageLoader(package, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals["wording"] = wording
    environment.filters |= {
        "edit": edit,
        "expression": expression,
        "prose": prose,
        "with_expressions": with_expressions,
    }
    return environment


@cache
def card_style() -> str:
    """The CSS of a card. It touches nothing outside one, and suits a light or a dark page."""
    return files(__package__).joinpath("assets/card.css").read_text(encoding="utf-8")


def card(result: ResultFields) -> Markup:
    """The result as HTML: the decision, the steps and their checks, the components and counterfactuals."""
    refuted_claims = [check for step in result.steps for check in wording.refuted(step)]
    quoted = [result.answer, result.derived_answer, result.repaired_answer]
    quoted += [text for check in refuted_claims for text in (check.claim, check.expected)]
    observed = any(one.method == "generator" for one in result.counterfactuals)
    template = templates(__package__).get_template("card.html")
    return Markup(template.render(result=result, quoted=quoted, observed=observed))
