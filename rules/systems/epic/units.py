"""What Epic's traits make of a model."""

from __future__ import annotations

from rules.table.file import Model


def is_flying(model: Model) -> bool:
    return "aircraft" in model.traits and "landed" not in model.traits


def unit_type(model: Model) -> str:
    """How terrain treats it. A model with no such trait counts as infantry."""
    if "war-engine" in model.traits:
        return "war-engine"
    return "vehicle" if {"vehicle", "light-vehicle", "mounted", "transport", "unbased"} & set(model.traits) else "infantry"


def counts_as(model: Model) -> int:
    """A war engine counts as many units as its damage capacity."""
    return (model.dc or 1) if "war-engine" in model.traits else 1
