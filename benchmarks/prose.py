"""How well `audit` heeds the words around a formula: python benchmarks/prose.py [FILE.jsonl]

Each row has a `text` in Markdown, and the `kind` of its last step.
"""

import json
import os
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import symevidence as se

if __name__ == "__main__":
    os.environ["SYMEVIDENCE_CACHE"] = "off"
    source = Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent.parent / "tests/data/prose-fresh.jsonl")
    counts = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        for row in map(json.loads, source.read_text(encoding="utf-8").splitlines()):
            (path := Path(folder, "text.md")).write_text(row["text"], encoding="utf-8")
            counts[row["kind"]][str(se.audit(path, jobs=1).steps[-1].verdict)] += 1
    for kind, verdicts in sorted(counts.items()):
        print(f"{kind}: {dict(verdicts)}")
