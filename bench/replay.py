#!/usr/bin/env python3
"""Measure stile review on somebody else's history.

  replay.py commits CLONES [N] [REV-LIST ARGS...]  review the last N commits that touch source files
  replay.py planted CLONES [N] [SEED]              plant N faults of each kind, one at a time
  replay.py labels CLONES [HALF]                   score the review against labels/HALF.tsv

CLONES is a clone or a folder of clones, and is only read. The program is $STILE, or else on PATH.
It runs in a scratch work tree, with a scratch HOME and no other variable than PATH and TMPDIR.
$SOURCES may list other globs of source files, as in "*.c *.h".
"""
import sys
from collections import Counter
from collections.abc import Callable

sys.dont_write_bytecode = True

import plant
import score
from tree import SOURCES, describe, share, trees


def commits(clones: str, n: str = "100", *args: str) -> None:
    total: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for tree in trees(clones):
        for commit in tree.git("rev-list", "--no-merges", "--min-parents=1", "-n", n, *args, tree.tip, "--", *SOURCES).split():
            tree.checkout(commit)
            findings = tree.review("--base", "HEAD^")
            total.update(commits=1, blocked=any(f["blocking"] for f in findings), flagged=bool(findings))
            for f in findings:
                kinds[f"{'blocks' if f['blocking'] else 'advises'} {f['check']}"] += 1
                print(tree.name, commit[:9], describe(f))
    print("findings", dict(sorted(kinds.items())))
    print("commits blocked", share(total["blocked"], total["commits"]))
    print("commits given any finding", share(total["flagged"], total["commits"]))


def planted(clones: str, n: str = "100", seed: str = "1") -> None:
    rows: dict[str, Counter[str]] = {}
    for tree in trees(clones):
        tree.checkout(tree.tip)
        reviewed, findings = "", []
        for fault in plant.faults(tree.sources(), int(n), int(seed)):
            if fault.text != reviewed:  # a copy is a dead function too
                (tree.root / fault.path).write_text(fault.text)
                reviewed, findings = fault.text, tree.review()
                tree.restore(fault.path)
            found = [f for f in findings if fault.is_found_by(f)]
            if not found:
                print("missed", fault.kind, f"({fault.how})", tree.name, f"{fault.source.path}:{fault.source.lines.start}", fault.source.name)
            for row in (fault.kind, f"{fault.kind}, {fault.how}", f"{fault.kind}, in {fault.source.language.name}"):
                rows.setdefault(row, Counter()).update(planted=1, found=bool(found), blocking=any(f["blocking"] for f in found))
    for row, count in sorted(rows.items()):
        print(f"{row:40} {share(count['found'], count['planted'])}, {count['blocking']} blocking")


if __name__ == "__main__":
    command: dict[str, Callable[..., None]] = {"commits": commits, "planted": planted, "labels": score.labels}
    if len(sys.argv) < 3 or sys.argv[1] not in command:
        sys.exit(__doc__)
    command[sys.argv[1]](*sys.argv[2:])
