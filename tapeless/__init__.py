"""Tapeless, a camera referee for miniature wargames.

Only the names in `__all__` are offered. A table is the path of a table file, or the same data as a dict; results are the plain
data that the commands print with `--json`.
"""

from rules.errors import InputError
from tapeless.api import ask, check, measure

__all__ = ["InputError", "ask", "check", "measure"]
