from __future__ import annotations

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from game.storage.files import write_file
from rules.errors import InputError, suggestion
from tapeless.commands.options import Data, Json, pairs_from, refuse_to_overwrite
from tapeless.commands.printing import print_json


def run(
    army_list: Annotated[Path, Argument(metavar="LIST", help="A .ros, .rosz or JSON roster, or Armyforge's text.")],
    side: Annotated[str, Option(help="The side that the army plays.")] = "red",
    base: Annotated[list[str] | None, Option(metavar="NAME=BASE", help="A model's base, which is remembered.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="Write the table file here, as JSON.")] = None,
    data: Data = None,
    as_json: Json = False,
) -> None:
    """Turn an army list into a table file's groups and models."""
    from game.armies import MAX_MB, as_table, read_list
    from game.storage.library import Library, default_data_folder

    refuse_to_overwrite(output, army_list)
    try:
        with army_list.open("rb") as file:
            army = read_list(file.read((MAX_MB << 20) + 1), str(army_list))
    except OSError as error:
        raise InputError(f"{army_list} cannot be read ({error.strerror}); check the name.") from None
    library, names = (
        Library(data or default_data_folder()),
        {row.name.casefold(): row.name for unit in army.units for row in unit.rows},
    )
    for name, size in pairs_from(base, "--base").items():
        if name.casefold() not in names:
            raise InputError(f"The list has no model '{name}'; {suggestion(name, names)}")
        library.keep_base(names[name.casefold()], size)
    table, _ = as_table(army, side, library.read().profiles)
    if output:
        write_file(output, json.dumps(table, indent=1, ensure_ascii=False).encode())
    if as_json:
        print_json(table)
        return
    for group in table["groups"]:
        rows = [f"{row['count']} {row['name']} ({row['base']} mm)" for row in table["models"] if row["group"] == group["id"]]
        print(f"{group['name']}: {', '.join(rows)}")
    for sentence in table["unread"]:
        print(f"Note: {sentence}")
