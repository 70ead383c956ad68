#!/usr/bin/env python3
"""Measure stile review on somebody else's history. Both commands change CLONE's work tree.

  replay.py commits CLONE [N] [REV-LIST ARGS...]   review the last N commits that touch source files
  replay.py planted CLONE [N]                      plant N copies and N dead functions, one at a time

stile is taken from PATH. Functions are picked and rewritten by text, without stile's parsers.
"""
import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

SOURCES = ["*.go", "*.ts", "*.tsx", "*.js", "*.jsx", "*.mjs", "*.py", "*.rs"]
TIP = "origin/HEAD"


def git(*args: str) -> str:
    return subprocess.run(["git", "-C", clone, *args], check=True, capture_output=True, text=True).stdout


def review(*args: str) -> dict[str, Any]:
    run = subprocess.run(["stile", "review", "--format", "json", *args], cwd=clone, capture_output=True, text=True)
    if run.returncode > 1:
        sys.exit(run.stderr)
    return json.loads(run.stdout)


def commits(n: str, *args: str) -> None:
    ids = git("rev-list", "--no-merges", "--min-parents=1", "-n", n, *args, TIP, "--", *SOURCES).split()
    total = Counter(commits=len(ids))
    for commit in ids:
        git("checkout", "-qf", commit)
        report = review("--base", "HEAD^")
        total["commits blocked"] += any(f["blocking"] for f in report["findings"])
        for f in report["findings"]:
            kind = f"{'blocks' if f['blocking'] else 'advises'} {f['check']}"
            total[kind] += 1
            print(commit[:9], kind, f"{f['path']}:{f['line']}", f["message"])
        for skipped in report["skipped"]:
            total["skipped"] += 1
            print(commit[:9], "skipped", skipped)
    print("total", dict(total))


# A top-level function in formatted code, and what comes before the name of a private one.
JS = (r"^(?:export )?((?:async )?function )(\w+)( ?[(<].*\n(?:[ \t)}].+\n|\n)+?\}\n)", "//", "")
FUNCTION = {
    ".go": (r"^(func )(\w+)([(\[].*\n(?:[\t)].*\n|\n)+?\}\n)", "//", ""),
    ".py": (r"(?<=\n\n)((?:async )?def )(\w+)(\(.*\n(?:[ )].*\n|\n)+)", "#", "_"),
    ".rs": (r"(?<!\]\n)^(?:pub(?:\(\w+\))? )?((?:async )?fn )(\w+)([(<].*\n(?:[ )w{].*\n|\n)+?\}\n)", "//", ""),
    ".ts": JS, ".tsx": JS, ".js": JS,
}
NOT_PRODUCT = r"(?<!py)test|spec|mock|fixture|bench|fuzz|example|docs|playground|template|vendor|generated|\.pb\.|\.d\.ts|dist/|e2e"
STRING = r'"""[\s\S]*?"""|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\\n])*\'|`[^`]*`'


def disguise(rest: str, comment: str) -> str:
    """Rename the locals that can be renamed by text, and add a comment."""
    strings = " ".join(re.findall(STRING, rest))
    names = re.findall(r"\b(?:let mut|let|const|var|for) ([a-z]\w+)\b|(?m:^\s+([a-z]\w+) :?= )", rest)
    for name in {a or b for a, b in names}:
        declared = re.search(rf"\b(?:let|mut|const|var|for) {name}\b|\b{name} :=", rest) or comment == "#"
        is_key = re.search(rf"\b{name}(?::|=[^=])|[{{,]\s*{name}\s*[,}}]|(?:global|nonlocal) .*{name}|\b{name}[!(]|/.*\b{name}\b.*/", rest)
        if declared and not is_key and name not in strings and name not in ("mut", "await", "range"):
            rest = re.sub(rf"(?:(?<![.\w])|(?<=\.\.)){name}\b", name + "_2", rest)
    return re.sub(r"([{:]\n)", rf"\1    {comment} planted\n", rest, count=1)


def planted(n: str) -> None:
    git("checkout", "-qf", TIP)
    functions = []
    for name in git("ls-files", "--", *SOURCES).splitlines():
        path = Path(clone, name)
        if path.suffix in FUNCTION and path.is_file() and not path.is_symlink() and not re.search(NOT_PRODUCT, name):
            text = path.read_text()
            for m in re.finditer(FUNCTION[path.suffix][0], text, re.M):
                code = re.sub(STRING + r"|//.*|# .*", "", m[3])
                if code.strip().count("\n") >= 5 and m[2] not in ("main", "init") and "DO NOT EDIT" not in text:
                    functions.append((path, text, m))
    total = Counter()
    for path, text, m in random.Random(1).sample(functions, min(int(n), len(functions))):
        _, comment, prefix = FUNCTION[path.suffix]
        rest = re.sub(rf"({STRING})|(?<![.:\w]){m[2]}(?=\()", lambda call: call[1] or prefix + "planted", disguise(m[3], comment))
        copy = f"\n\n{m[1]}{prefix}planted{rest}"
        # The copy goes in a new file beside the original if the imports alone let it work there.
        own = set(re.findall(r"^(?:export |pub\S* |default |async )*(?:function|class|def|const|let|var|type|interface|enum|struct|trait|fn|static|macro_rules!) (\w+)|^(\w+)(?::.*)? =", text, re.M))
        words = set(re.findall(r"\w+", m[3]))
        if path.suffix == ".go" or not ({a or b for a, b in own} | {"__file__", "__name__", "__dirname", "import", "require", "super"}) & words:
            header = re.findall(r"^//go:build.*\n\n|^package \w+\n|^use [^;]*;\n|^(?:import|from) (?:[^\n({]*\([^)]*\)|[^\n({]*\{[^}]*\})?.*\n", text, re.M)
            target, before, where = path.with_name("planted_" + path.name), "".join(header), "new file"
        else:
            target, before, where = path, text, "same file"
        target.write_text(before + copy)
        found = {f["check"]: f for f in review()["findings"] if re.search(r"planted(?: is a copy|; delete)", f["message"])}
        path.write_text(text)
        git("clean", "-qf")
        total[where] += 1
        for check in ("duplicate", "unused"):
            total[check] += check in found
            total[check + " blocks"] += check in found and found[check]["blocking"]
            if check not in found:
                print("missed", check, where, path.relative_to(clone), m[2])
    print("total", dict(total))


if len(sys.argv) < 3 or sys.argv[1] not in ("commits", "planted"):
    sys.exit(__doc__)
clone = sys.argv[2]
{"commits": commits, "planted": planted}[sys.argv[1]](*(sys.argv[3:] or ["100"]))
