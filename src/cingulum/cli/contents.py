"""The list of commands in `cingulum --help`, by what they are for."""

import click

SECTIONS = {
    "Begin": "init connect disconnect import",
    "Every day": "remember recall show list edit forget review undo chat ask ui",
    "Plan": "goals remind routines skills",
    "Think": "user gaps insight analogy ideas predict drives",
    "Take in": "sources extract see capture",
    "Arrange": "core pin link entities files",
    "Keep safe": "backup restore export erase",
    "Upkeep": "status doctor sleep reindex faculties models",
    "Serve": "mcp serve tokens owners login logout",
}
_WHOLE_SENTENCE = 200


class Sectioned(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for heading, names in SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(_WHOLE_SENTENCE))
                        for name in names.split()
                    ]
                )
