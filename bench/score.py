"""Score stile against labelled commits. labels/README.md has the format and the matching rule."""
import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tree import Finding, Tree, describe, share, trees

Label = dict[str, str]
FITS = {"unused": ["unused", "orphan"], "orphan": ["unused", "orphan"], "dependency": ["dependency", "unimported", "overlap"]}


class Place(NamedTuple):
    path: str
    first: int
    last: int

    def meets(self, other: "Place") -> bool:
        return self.path == other.path and self.first <= other.last and other.first <= self.last

    def __str__(self) -> str:
        return f"{self.path}:{self.first}-{self.last}"


def places(label: Label) -> list[Place]:
    also = [Place(path, int(first), int(last)) for path, first, last in re.findall(r"^(.+):(\d+)-(\d+)$", label["also"])]
    return [Place(label["path"], int(label["first"]), max(1, int(label["last"]))), *also]


def covers(label: Label, place: Place) -> bool:
    return any(place.meets(p) for p in places(label))


def at(f: Finding) -> Place:
    first = max(1, f["line"])
    return Place(f["path"], first, first + max(1, f.get("cut", 0)) - 1)


def reports(f: Finding, label: Label) -> bool:
    kind = label["kind"]
    return (kind == "other" or f["check"] in FITS.get(kind, [kind])) and covers(label, at(f))


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval=""))


def sample(clones: str, half: str) -> Iterator[tuple[Tree, str, list[Label]]]:
    """Check out each commit of a half that there is a clone for, and yield its tree, a short name for it and its labels."""
    stem = Path(__file__).parent / "labels" / half.removesuffix(".tsv")
    items = table(Path(f"{stem}.tsv"))
    drawn: dict[str, list[str]] = {}
    for row in table(Path(f"{stem}-commits.tsv")):
        drawn.setdefault(row["repository"].split("/")[1], []).append(row["commit"])
    for tree in trees(clones, [name for name in drawn if Path(clones, name).exists()]):
        for commit in drawn[tree.name]:
            tree.checkout(commit)
            yield tree, f"{tree.name} {commit[:9]}", [label for label in items if label["commit"] == commit]


def labels(clones: str, half: str = "tuning") -> None:
    labelled: Counter[str] = Counter()
    found: Counter[str] = Counter()
    findings: Counter[str] = Counter()
    unmatched: Counter[str] = Counter()
    for tree, name, items in sample(clones, half):
        report = tree.review("--base", "HEAD^", waived=True)  # the user is told of those too
        for label in items:
            rows = [label["certainty"], f"{label['certainty']} {label['kind']}"]
            labelled.update(rows)
            if any(reports(f, label) for f in report):
                found.update(rows)
            else:
                print("missed", name, rows[1], places(label)[0], label["note"])
        for f in report:
            level = "blocking" if f["blocking"] else "advice"
            findings[level] += 1
            if not any(reports(f, label) for label in items):
                unmatched[level] += 1
                print("no label", name, describe(f))
    for row in sorted(labelled):
        print(f"{row:24}", share(found[row], labelled[row]))
    for level in ("blocking", "advice"):
        print(f"{level + ' with no label':24}", share(unmatched[level], findings[level]))
