"""The import rules of docs/architecture.md."""

import ast
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[1] / "src"
ROS = ("rclpy", "dbm_msgs", "sensor_msgs", "std_msgs", "diagnostic_msgs", "builtin_interfaces", "launch", "launch_ros")
P = "dbm_perception"


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import, which these rules cannot follow"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {
    ".".join(file.relative_to(SOURCE / package).with_suffix("").parts): set(imported_by(file))
    for package in (P, "dbm_training")
    for file in (SOURCE / package / package).rglob("*.py")
}


def within(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(
    ("importers", "forbidden", "exempt"),
    [
        ([P], ["torch", "timm", "dbm_training"], []),
        ([P, "dbm_training"], ROS, [f"{P}.ros"]),
        ([P, "dbm_training"], [f"{P}.ros"], [f"{P}.ros", f"{P}.cli", f"{P}.preflight"]),
        ([f"{P}.camera", f"{P}.model", f"{P}.monitor"], [f"{P}.replay", f"{P}.cli"], []),
        ([f"{P}.monitor"], ["time", "datetime"], []),
    ],
)
def test_import_rule(importers, forbidden, exempt):
    checked = {module: names for module, names in IMPORTS.items() if within(module, importers)}
    broken = [
        f"{module} imports {name}"
        for module, names in checked.items()
        for name in names
        if within(name, forbidden) and not within(module, exempt)
    ]

    assert checked
    assert not broken
