"""What Epic's traits make of a model."""

from __future__ import annotations

from rules.table.file import Model

_VEHICLES = {"vehicle", "light-vehicle", "heavy-vehicle", "aircraft"}
_VEHICLE_SIGNS = {"transport", "unbased", "walker", "support-craft"}


def is_flying(model: Model) -> bool:
    """By its traits alone. A position's `is_aloft` also knows who has just landed or taken off."""
    return "aircraft" in model.traits and "landed" not in model.traits


def is_infantry(model: Model) -> bool:
    """Mounted or on foot. A model with no trait that says otherwise is."""
    traits = set(model.traits)
    if "war-engine" in traits:
        return False
    return bool(traits & {"infantry", "mounted"}) or not traits & (_VEHICLES | _VEHICLE_SIGNS)


def is_armoured(model: Model) -> bool:
    """An armoured vehicle or a war engine."""
    return not is_infantry(model) and "light-vehicle" not in model.traits


def unit_type(model: Model) -> str:
    """How terrain treats it."""
    if "war-engine" in model.traits:
        return "war-engine"
    return "infantry" if is_infantry(model) and not {"mounted", *_VEHICLES} & set(model.traits) else "vehicle"


def counts_as(model: Model) -> int:
    """A war engine counts as many units as its damage capacity."""
    return (model.dc or 1) if "war-engine" in model.traits else 1
