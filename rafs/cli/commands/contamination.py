"""`rafs contamination`."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from rafs.cli.options import ConfigFile, Encoding, Output, print_summary

MODEL = "NAME[@URL]"


def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Stored solutions or, with --generator, the problems."),
    ],
    output: Output = "-",
    gold: Annotated[
        str | None, typer.Option(metavar="FILE", help="The benchmark's own file, with gold and statements.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="ROLE=NAME", help="Name a column, as in group=repo. Can be repeated."),
    ] = None,
    pool_models: Annotated[
        bool, typer.Option("--pool-models", help="Compare solutions whatever model they name.")
    ] = False,
    deterministic: Annotated[
        bool | None,
        typer.Option(
            "--deterministic/--sampled", help="Whether the decoder can vary, if the files don't say."
        ),
    ] = None,
    encoding: Encoding = None,
    generator: Annotated[
        str | None, typer.Option(metavar=MODEL, help="Draw the solutions from this model.")
    ] = None,
    samples: Annotated[
        int | None, typer.Option(metavar="N", help="How many to draw for each problem (5).")
    ] = None,
    save: Annotated[str | None, typer.Option(metavar="FILE", help="Keep the solutions in this file.")] = None,
    analyst: Annotated[
        str | None, typer.Option(metavar=MODEL, help="Add the opinions of isolated analysts.")
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Tell whether a model recalls a benchmark's solutions or works them out."""
    from rafs.files import check_output, write_rows
    from rafs.integrity import contamination
    from rafs.integrity.analysts import review
    from rafs.integrity.contamination import ContaminationConfig
    from rafs.models import Cache, language_model
    from rafs.models.keys import check_keys

    options = {"generator": generator, "analyst": analyst, "samples": samples}
    study = ContaminationConfig.from_toml(config) if config else ContaminationConfig()
    study = study.replace(**{key: value for key, value in options.items() if value is not None})
    if samples is not None and study.generator is None:
        raise typer.BadParameter("only a generator can draw samples: name one", param_hint="--samples")
    columns = {role: name for role, _, name in (option.partition("=") for option in column or ())}
    if not all((*columns, *columns.values())):
        raise typer.BadParameter("write it as ROLE=NAME, such as group=repo", param_hint="--column")
    check_keys([study.generator, study.analyst])
    cache = Cache.from_setting(study.cache)
    inputs = [*files, *(str(path) for path in (gold, config) if path)]
    for target in filter(None, (output, save)):
        check_output(target, inputs=inputs)
    if save and Path(save).resolve() == Path(output).resolve():
        raise typer.BadParameter("the results go there: name another file", param_hint="--save")

    if study.generator:
        if gold or pool_models or deterministic is not None:
            raise typer.BadParameter(
                "--gold, --pool-models, --deterministic and --sampled are for stored solutions",
                param_hint="--generator",
            )
        problems = contamination.read_problems(files, columns=columns, encoding=encoding)
        model = language_model(study.generator, cache=cache)
        problems = contamination.draw_solutions(model, problems, samples=study.samples)
    else:
        problems = contamination.read_solutions(
            files, gold=gold, columns=columns, pool_models=pool_models, encoding=encoding
        )
        problems = [
            replace(each, deterministic=deterministic) if each.deterministic is None else each
            for each in problems
        ]
    if save:
        contamination.write_solutions(save, problems, inputs=inputs)

    assessments = contamination.assess(problems, study.rules)
    rows = list(map(asdict, assessments))
    text = [str(summary) for summary in contamination.summarise_assessments(assessments)]
    if len(text) > 1 and any(each.solutions < 2 for each in assessments):
        text.append("Each model's solutions are compared apart. If these are runs of one, add --pool-models.")
    try:
        if study.analyst:
            spec = study.analyst.replace(temperature=study.analyst.temperature or 0)
            reviewed = review(language_model(spec, cache=cache), problems, study.rules)
            for index, opinion in reviewed.opinions().items():
                rows[index]["analyst"] = opinion
            text.append(reviewed.describe(assessments))
    finally:  # An analyst that fails doesn't cost the measurements.
        write_rows(output, rows, inputs=inputs)
        print_summary("\n".join(text), output=output)
