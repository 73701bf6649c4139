import sys

import click

from scripts.translations import checks, files


@click.group()
def main():
    """Looks after the translations in resources/locale."""


@main.command()
@click.argument("languages", nargs=-1)
def update(languages):
    """Bring the template and these languages, or all, up to date. A new one gets a file."""
    template = files.extract()
    files.write(template, files.TEMPLATE)
    for language in languages or files.languages():
        files.write(files.updated(language, template), files.path_of(language))


@main.command()
def check():
    """Report faults and coverage. Only a fault fails: what is missing shows in English."""
    template, faults = files.extract(), []
    click.echo("".join(f"{each:>18}" for each in ("", *checks.PARTS))[10:])
    for language in files.languages():
        counts = checks.coverage(files.read(language), template).values()
        click.echo(f"{language:8}" + "".join(f"{f'{done}/{total}':>18}" for done, total in counts))
        faults += [f"{language}.po: {each}" for each in checks.faults(files.path_of(language))]
    sys.exit("\n".join(faults) or None)


main()
