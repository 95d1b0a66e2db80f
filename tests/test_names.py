import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
PACKAGES = ("benchmarks", "calibration", "game", "rules", "tapeless", "training", "vision", "webui")


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.name)
    assert "Tracker" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
