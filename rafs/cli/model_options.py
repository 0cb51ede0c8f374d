"""The options that name models, for any sub-command that scores traces.

A command declares `verifier: Verifier = None`, and so on, and hands the values to `with_models`.
"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from rafs.config import Config


def _option(text: str, *names: str, metavar: str | None = "MODEL") -> Any:
    panel = "Models (a hub name, a folder, or NAME@http://HOST:PORT/v1)"
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


Verifier = Annotated[list[str] | None, _option("A process reward model. Can be repeated.")]
Judge = Annotated[str | None, _option("A chat model that finds the first wrong step, and says why.")]
Generator = Annotated[str | None, _option("A chat model that draws samples and continues edited traces.")]
Samples = Annotated[int | None, _option("Traces to compare, the scored one included (5).", metavar="K")]
Cascade = Annotated[
    bool, _option("Ask verifiers and the judge only about unsettled traces.", "--cascade", metavar=None)
]
AllowSharedFamily = Annotated[
    bool, _option("Let related models check each other.", "--allow-shared-family", metavar=None)
]


def with_models(
    config: "Config",
    *,
    verifier: list[str] | None,
    judge: str | None,
    generator: str | None,
    samples: int | None,
    cascade: bool,
    allow_shared_family: bool,
) -> "Config":
    """The settings, with each option that was given in place of what they say."""
    options = {
        "verifiers": verifier or None,
        "judge": judge,
        "generator": generator,
        "samples": samples,
        "allow_shared_family": allow_shared_family or None,
    }
    given = {key: value for key, value in options.items() if value is not None}
    models = config.models.replace(**given)
    if samples is not None and models.generator is None:
        raise typer.BadParameter("only a generator can draw samples: name one", param_hint="--samples")
    config = config.replace(cascade=True) if cascade else config
    return config.replace(models=models) if given else config
