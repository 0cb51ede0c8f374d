"""`rafs calibrate`: fit the thresholds, and the mix of verifiers, to labelled traces."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from rafs.cli.model_options import (
    AllowSharedFamily,
    Cascade,
    Generator,
    Judge,
    Samples,
    Verifier,
    with_models,
)
from rafs.cli.options import ConfigFile, Encoding, Preset, column, load_config


def _given(**options: str | None) -> Any:
    return {role: name for role, name in options.items() if name is not None}


def command(
    file: Annotated[str, typer.Argument(help="Labelled traces, in any format that `rafs score` reads.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The settings to write, as TOML; - is standard output.")
    ] = Path("-"),
    rate: Annotated[float, typer.Option(help="The largest share of flawed traces to accept.")] = 0.07,
    confidence: Annotated[float, typer.Option(help="How sure it must be that the rate holds.")] = 0.9,
    preset: Preset = None,
    config: ConfigFile = None,
    group: Annotated[
        bool, typer.Option(help="Use rows with the same problem as each other's samples.")
    ] = True,
    encoding: Encoding = None,
    verifier: Verifier = None,
    judge: Judge = None,
    generator: Generator = None,
    samples: Samples = None,
    cascade: Cascade = False,
    allow_shared_family: AllowSharedFamily = False,
    label_column: Annotated[str | None, column("the first wrong step, from 0, or -1 for none")] = None,
    valid_column: Annotated[str | None, column("whether the reasoning is valid")] = None,
    flawed_column: Annotated[str | None, column("whether the reasoning is flawed")] = None,
    problem_column: Annotated[str | None, column("the problem")] = None,
    trace_column: Annotated[str | None, column("the trace")] = None,
    samples_column: Annotated[str | None, column("other traces of the problem")] = None,
    model_column: Annotated[str | None, column("the model that wrote the trace")] = None,
    reported_answer_column: Annotated[str | None, column("the model's answer, if kept apart")] = None,
    finish_reason_column: Annotated[str | None, column("the reason that the model stopped")] = None,
) -> None:
    """Set the thresholds from your own labels, and fit the mix of any verifiers that you name.

    Pass the file that it writes to `rafs score --config`.
    """
    from rafs.calibration import calibrate, read_labelled
    from rafs.files.writer import atomic_write, check_target

    settings = with_models(
        load_config(config, preset),
        verifier=verifier,
        judge=judge,
        generator=generator,
        samples=samples,
        cascade=cascade,
        allow_shared_family=allow_shared_family,
    )
    inputs: list[str | Path] = [file, config] if config else [file]
    if to_file := str(output) != "-":
        check_target(output, inputs=inputs)
    traces = read_labelled(
        file,
        labels=_given(label=label_column, valid=valid_column, flawed=flawed_column),
        columns=_given(
            problem=problem_column,
            trace=trace_column,
            samples=samples_column,
            model=model_column,
            reported_answer=reported_answer_column,
            finish_reason=finish_reason_column,
        ),
        group=group,
        encoding=encoding,
    )
    calibration = calibrate(traces, settings, rate=rate, confidence=confidence, progress=True)
    if to_file:
        with atomic_write(output, inputs=inputs) as stream:
            stream.write(calibration.to_toml().encode())
        print(calibration)
    else:
        sys.stdout.write(calibration.to_toml())
