"""A scratch work tree of a clone, and the programs that run in it."""
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SOURCES = os.environ.get("SOURCES", "*.go *.ts *.tsx *.js *.jsx *.mjs *.py *.rs").split()
Finding = dict[str, Any]


class Tree:
    def __init__(self, clone: Path, scratch: Path) -> None:
        self.name, self.home, self.root = clone.name, scratch / "home", scratch / "tree"
        self.home.mkdir()
        self.root.mkdir()
        self.git("clone", "-q", "--shared", "--no-checkout", str(clone), ".")
        # A clone that lacks its largest files stands in for them with replace refs.
        self.git("fetch", "-q", "origin", "refs/replace/*:refs/replace/*")
        self.tip = self.git("-C", str(clone), "rev-parse", "origin/HEAD").strip()

    def run(self, *command: str, worst: int = 0) -> str:
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "TMPDIR": str(self.home)}
        done = subprocess.run(command, cwd=self.root, env=env, capture_output=True, encoding="utf-8", errors="replace")
        if not 0 <= done.returncode <= worst:
            sys.exit(f"{self.name}: {' '.join(command)}: {done.stderr}")
        return done.stdout

    def git(self, *args: str) -> str:
        return self.run("git", "-c", "core.quotePath=false", *args)

    def checkout(self, commit: str) -> None:
        self.git("checkout", "-qf", "--detach", commit)

    def restore(self, path: str) -> None:
        (self.root / path).unlink()
        if self.git("ls-files", "--", f":(literal){path}"):
            self.git("checkout", "-q", "--", f":(literal){path}")

    def sources(self) -> dict[str, str]:
        names = self.git("ls-files", "--", *SOURCES).splitlines()
        return {name: (self.root / name).read_text(errors="replace") for name in names if not (self.root / name).is_symlink()}

    def review(self, *args: str, waived: bool = False) -> list[Finding]:
        report = json.loads(self.run(program("stile"), "review", "--format", "json", *args, worst=1))
        for skipped in report["skipped"]:
            print(self.name, self.git("rev-parse", "--short=9", "HEAD").strip(), "skipped", skipped)
        return [*report["findings"], *(report["waived"] if waived else [])]


def trees(clones: str, names: list[str] | None = None) -> Iterator[Tree]:
    """Yield a tree of the clone, or of each clone (or each named one) in the folder."""
    folder = Path(clones).resolve()
    if (folder / ".git").exists():
        found = [folder]
    else:
        found = [folder / name for name in names] if names is not None else sorted(git.parent for git in folder.glob("*/.git"))
    if not found:
        sys.exit(f"no clone in {clones}")
    for clone in found:
        with tempfile.TemporaryDirectory() as scratch:
            yield Tree(clone, Path(scratch))


def program(name: str) -> str:
    path = shutil.which(os.environ.get(name.upper(), name))
    return os.path.abspath(path or sys.exit(f"{name} not found: put it on PATH or set ${name.upper()}"))


def describe(f: Finding) -> str:
    return f"{'blocks' if f['blocking'] else 'advises'} {f['check']} {f['path']}:{f['line']} {f['message']}"


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.1%})" if whole else "0 of 0"
