"""Every command is listed, and a flag is spelled the same wherever it occurs."""

from collections import defaultdict

import click
from click.testing import CliRunner

from cingulum.cli import app


def everything(command):
    yield command
    for each in getattr(command, "commands", {}).values():
        yield from everything(each)


def test_help_lists_each_command_once():
    listing = CliRunner().invoke(app, ["--help"]).output.partition("Begin:")[2]
    names = [line.split()[0] for line in listing.splitlines() if line.startswith("  ") and line[2] != " "]
    assert sorted(names) == sorted(app.commands)


def test_a_flag_has_one_short_form_and_a_short_form_one_meaning():
    spellings = defaultdict(set)
    for command in everything(app):
        for option in command.params:
            if isinstance(option, click.Option):
                for name in option.opts:
                    spellings[name].add(frozenset(option.opts))
    assert {name: each for name, each in spellings.items() if len(each) > 1} == {}
