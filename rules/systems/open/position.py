"""How models move and measure when only the ruleset says."""

from __future__ import annotations

from rules.findings import Distance, Truth, error_bar
from rules.geometry.shapes import Shape
from rules.systems.open.ruleset import OpenRuleset
from rules.table.file import Model
from rules.table.position import Position


class OpenPosition(Position):
    rules: OpenRuleset

    def speed(self, model: Model) -> float | None:
        own = super().speed(model)
        return self.rules.movement.move if own is None else own

    def is_obstacle(self, mover: Model, other: Model) -> bool:
        return False

    def reach(
        self, a: Model, b: Model, limit_cm: float, vertical_cm: float | None, began: Shape | None = None
    ) -> tuple[Distance, Truth]:
        """The gap, and whether it is within a limit. With a vertical limit the gap is on the plan, and the rise is judged apart.

        `began` is where the first model stood earlier.
        """
        gap = self.gap(a, b)
        if began or (vertical_cm is not None and not gap.declared):
            gap = self.distance((began or self.shape(a)).gap(self.shape(b)), a.sigma_cm, b.sigma_cm)
        if vertical_cm is None or gap.declared:
            return gap, gap.within(limit_cm)
        rise = Distance(abs(a.z_cm - b.z_cm), error_bar(a.sigma_cm, b.sigma_cm) * (a.z_cm != b.z_cm))
        return gap, Truth.all([gap.within(limit_cm), rise.within(vertical_cm)])
