"""Tells a list's format from its content, and hands it to that format's reader."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from unicodedata import normalize

from game.armies import apps, armyforge, battlescribe, spreadsheet, typed
from game.armies.lists import ArmyList
from game.armies.phrases import lines_of
from rules.errors import InputError

MAX_MB = 20
_28MM_WORDS = re.compile(r"(?i)\b(28 ?mm|32 ?mm|40k|sergeant|sgt|squad|troops|elites)\b|\(in(ches)?\)|\d[\"”]")
_EPIC_WORDS = re.compile(r"(?i)\b(epic(?! hero)|netea|6 ?mm|formation|detachment|stands?|titan|gargant)\b|\(cm\)")


def _unzipped(data: bytes, name: str) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = archive.infolist()
            if sum(entry.file_size for entry in entries) > MAX_MB << 20:
                raise InputError(f"{name} unpacks to over {MAX_MB} MB, which no army list does; export it again.")
            if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                raise InputError(f"{name} is a spreadsheet's or word processor's own file; save it as CSV, or paste its text.")
            rosters = [entry for entry in entries if entry.filename.lower().endswith(".ros") and "__MACOSX" not in entry.filename]
            if len(rosters) != 1:
                raise InputError(f"{name} holds {len(rosters)} rosters, not one; export the list again as .rosz.")
            with archive.open(rosters[0]) as roster:
                return roster.read(MAX_MB << 20)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError):
        raise InputError(f"{name} is a damaged or locked archive; export the list again.") from None


def _roster(text: str, name: str) -> ArmyList:
    try:
        return battlescribe.from_xml(text, name) if text.startswith("<") else battlescribe.from_tree(json.loads(text)["roster"])
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise InputError(f"{name} is not a whole BattleScribe or New Recruit roster; export it again.") from None


def seems_epic(text: str) -> bool:
    """For a layout that any game might use. Epic is the table file's default, so it wins where nothing speaks against it."""
    return bool(_EPIC_WORDS.search(text)) or not _28MM_WORDS.search(text)


def _from_text(text: str, name: str, epic: bool | None) -> ArmyList:
    if text.lstrip().startswith(("<", "{")):
        return _roster(text.strip(), name)
    if header := spreadsheet.find_header(text):
        return spreadsheet.from_text(text, header, name)
    lines = lines_of(text, name)
    if apps.recognises(lines):
        army = apps.from_lines(lines)
    elif armyforge.recognises(lines):
        army = armyforge.from_lines(lines)
    else:
        army = typed.from_lines(lines, epic=seems_epic(text) if epic is None else epic)
    army.lines = {line.number: line.whole for line in lines}
    return army


def read_list(data: bytes, name: str, *, epic: bool | None = None) -> ArmyList:
    """`epic` says which game it is for, if that is known. The content tells the format: `.rosz` files are not always zipped."""
    if len(data) > MAX_MB << 20:
        raise InputError(f"{name} is over {MAX_MB} MB, which no army list is; check that it is the right file.")
    data = _unzipped(data, name) if data.startswith(b"PK\x03\x04") else data
    try:
        text = normalize("NFC", data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(f"{name} is not UTF-8 text; save it again with the encoding UTF-8, or paste its text.")
    army = _from_text(text, name, epic)
    if not any(group.models for group in army.groups):
        raise InputError(
            f"{name} has no units that can be read; use a list builder's export, CSV, or lines such as '6 Riflemen'."
        )
    return army
