"""The `pacsvm` command. The library is imported late, so that --help answers at once."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

app = typer.Typer(
    help="Error certificates for SVMs, and a reproduction of Tang, Zhao and Gong's tables.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _option(text: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, metavar=metavar)


Data = Annotated[str, typer.Argument(metavar="DATA", help="A CSV, TSV, xlsx, ARFF or LIBSVM file.")]
Header = Annotated[bool | None, _option("Whether the table has a header.", "--header/--no-header")]
Separator = Annotated[str | None, _option("A character, tab or space.", metavar="CHAR")]
Decimal = Annotated[str | None, _option("The decimal mark: a point or a comma.", metavar="CHAR")]
Encoding = Annotated[str | None, _option("Such as cp1251 or shift_jis.", metavar="NAME")]
Sheet = Annotated[str | None, _option("The workbook's sheet.", metavar="NAME")]


@app.command()
def certify(
    data: Data,
    method: Annotated[
        str | None, _option("mcmc (default), gaussian, margin or holdout.", metavar="M")
    ] = None,
    delta: Annotated[float, _option("The chance that the bound fails.", metavar="D")] = 0.05,
    kernel: Annotated[str | None, _option("rbf (default), linear or poly.", metavar="K")] = None,
    seed: Annotated[
        int | None, _option("By default a fresh one. Never try several.", metavar="S")
    ] = None,
    json: Annotated[bool, _option("Print the certificate as JSON.", "--json")] = False,
    out: Annotated[
        Path | None, _option("Write the certificate, classifier and report here.", metavar="DIR")
    ] = None,
    label: Annotated[
        str | None, _option("The label column: a name, or a number from 1.", metavar="COLUMN")
    ] = None,
    positive: Annotated[
        str | None, _option("Set this class against the rest.", metavar="CLASS")
    ] = None,
    drop: Annotated[
        list[str] | None, _option("Leave a column out; may be repeated.", metavar="COLUMN")
    ] = None,
    categorical: Annotated[
        list[str] | None, _option("Read a column as text; may be repeated.", metavar="COLUMN")
    ] = None,
    impute: Annotated[bool, _option("Fill in missing numbers.", "--impute")] = False,
    repeats_are_real: Annotated[
        bool, _option("Repeated rows arose naturally.", "--repeats-are-real")
    ] = False,
    model: Annotated[
        str | None, _option("Certify this LIBSVM model instead of fitting one.", metavar="FILE")
    ] = None,
    unseen: Annotated[bool, _option("The rows played no part in the model.", "--unseen")] = False,
    trained_on: Annotated[bool, _option("The rows are its training set.", "--trained-on")] = False,
    kernel_choices: Annotated[
        int | None, _option("How many kernels were listed before seeing the data.", metavar="J")
    ] = None,
    header: Header = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Fit a classifier, or take a LIBSVM model, and bound its true error."""
    options = {
        name: value for name, value in locals().items() if name not in ("data", "json", "out")
    }
    from pacsvm.pipeline.certifying import certify_file, write_results
    from pacsvm.render.statement import comparisons

    if out is not None and out.exists() and not out.is_dir():
        raise ValueError(f"--out {out} is a file, not a folder")
    certified = certify_file(data, options, lambda line: typer.echo(line, err=json))
    certificate = certified.certificate
    for warning in certificate.warnings:
        typer.echo(f"Warning: {warning}", err=True)
    if out is not None:
        write_results(certified, Path(data).name, out)
        typer.echo(f"Wrote the certificate, the classifier and report.html to {out}", err=True)
    if json:
        typer.echo(certified.json(), nl=False)
    else:
        typer.echo("\n".join(["", str(certificate), "", *comparisons(certificate)]))


@app.command()
def predict(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="What `certify --out` wrote.")],
    data: Data,
    header: Header = None,
    separator: Separator = None,
    decimal: Decimal = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Print the certified classifier's label for each row, one to a line."""
    from pacsvm.formats.saved import load
    from pacsvm.formats.sources import Dialect
    from pacsvm.formats.unlabelled import read_features

    classifier = load(folder)
    dialect = Dialect(header, separator, decimal, encoding, sheet)
    X = read_features(data, classifier.schema, dialect, classifier.imputes)
    labels = map(str, classifier.predict(X).tolist())
    typer.echo("\n".join(label if label.isprintable() else repr(label) for label in labels))


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def reproduce(context: typer.Context) -> None:
    """Run the workflow here. Options and targets, such as --cores 8, go to Snakemake."""
    from pacsvm.pipeline.launch import run_workflow

    run_workflow(context.args)


def main() -> None:
    try:
        app()
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        typer.echo(f"Error: {message}", err=True)
        sys.exit(2)
