import ast
from collections import Counter
from pathlib import Path

import cardinal


def test_no_two_public_classes_share_a_name():
    modules = (
        ast.parse(path.read_bytes()) for path in Path(cardinal.__file__).parent.rglob("*.py")
    )
    classes = (each for module in modules for each in module.body if isinstance(each, ast.ClassDef))
    counts = Counter(each.name for each in classes if not each.name.startswith("_"))
    assert len(counts) > 100
    assert [name for name, count in counts.items() if count > 1] == []
