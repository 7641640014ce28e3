"""The rules of docs/architecture.md that import-linter cannot state."""

import ast
from collections import Counter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]


def test_no_two_modules_import_each_other():
    graph = grimp.build_graph("nlgkit", exclude_type_checking_imports=True, cache_dir=None)
    imports = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a)}
    assert len(imports) > 100
    assert sorted((a, b) for a, b in imports if a < b and (b, a) in imports) == []


def test_a_class_name_means_one_thing():
    folders = ("nlgkit", "eval", "lm", "plugins")
    files = {path.resolve() for folder in folders for path in (ROOT / folder).rglob("*.py")}
    names = Counter(
        node.name.lstrip("_")
        for path in files
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef)
    )
    assert names["Plan"] == 1
    assert [name for name, count in names.items() if count > 1] == []
