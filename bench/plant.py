"""Plant copies, near copies, pasted blocks and orphans. The result parses; it need not compile."""
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePosixPath
from random import Random
from typing import NamedTuple

import members
from functions import Function, depth, functions, mask, size
from tree import Finding

NOT_PRODUCT = r"(?<!py)test|spec|mock|fixture|bench|fuzz|example|docs|playground|template|vendor|generated|\.pb\.|\.d\.ts|dist/|e2e|target[._/]"
DECLARED = r"\b(?:let mut|let|const|var|for) ([a-z]\w+)\b|(?m:^\s+([a-z]\w+)(?:, \w+)* :?= )"
CALL = r"\b(?!(?:if|for|while|switch|match|return|catch|func|function|fn|async|await|in|not|and|or|elif|except|with|let|var|assert|yield|typeof|delete|import)\b)[a-z_]\w+(?=\()"


class Fault(NamedTuple):
    kind: str
    how: str
    source: Function
    path: str  # the one file to write, and its text
    text: str

    def is_found_by(self, f: Finding) -> bool:
        if self.kind == "orphan":
            return f["check"] in ("unused", "orphan") and f["path"] == self.source.path and self.source.name in f["message"]
        if self.kind == "dead function":
            return f["check"] == "unused" and f["path"] == self.path and "planted" in f["message"]
        return bool(f["check"] == "duplicate" and f["path"] == self.path)


def declared(code: str) -> list[str]:
    return sorted({a or b for a, b in re.findall(DECLARED, code)} - {"mut", "await", "range", "fn", "planted"})


def statement(f: Function, code: str) -> str:
    return re.split(r"\S", f.text[f.statements[0]], maxsplit=1)[0] + code + f.language.end + "\n"


def disguise(f: Function, text: str) -> str:
    """Make the function a private one called planted, and rename the locals that can be renamed by text."""
    name = "_planted" if f.language.name == "Python" else "planted"
    text = re.sub(rf"\b{f.name}\b", name, re.sub(r"^(\s*)(?:export |pub\S* )", r"\1", text), count=1)
    if not f.indent:
        text = re.sub(rf"(?<![.:\w]){f.name}(?=\()", name, text)
    code = mask(text, f.language)
    strings = "".join(c if m == "§" else " " for c, m in zip(text, code))
    for local in declared(code):
        is_local = f.language.name == "Python" or re.search(rf"\b(?:let|mut|const|var|for) {local}\b|\b{local}(?:, \w+)* :=", code)
        is_key = re.search(rf"\b{local}(?::|=[^=])|[{{,]\s*{local}\s*[,}}]|(?:global|nonlocal) .*{local}|\b{local}[!(]", code)
        if is_local and not is_key and local not in strings:
            text = re.sub(rf"(?:(?<![.\w])|(?<=\.\.)){local}\b", local + "_2", text)
    return text


def place(kind: str, how: str, f: Function, copy: str, files: dict[str, str]) -> Fault:
    """Put the copy in a new file beside the original if the imports alone let it work there, or else below the original."""
    text, copy = files[f.path], disguise(f, copy)
    own = re.findall(r"^(?:export |pub\S* |default |async )*(?:function|class|def|const|let|var|type|interface|enum|struct|trait|fn|static|macro_rules!) (\w+)|^(\w+)(?::.*)? =", text, re.M)
    tied = {a or b for a, b in own} | {"__file__", "__name__", "__dirname", "import", "require", "super"}
    if f.language.name == "Go" or not (f.indent or tied & set(re.findall(r"\w+", copy))):
        imports = re.finditer(r"^package \w+\n|^use [^;]*;\n|^(?:import|from) (?:[^\n({]*\([^)]*\)|[^\n({]*\{[^}]*\})?.*\n", mask(text, f.language)[:f.start], re.M)
        header = re.findall(r"^//go:build.*\n\n", text, re.M) + [text[m.start():m.end()] for m in imports]
        path = PurePosixPath(f.path)
        return Fault(kind, how, f, str(path.with_name("planted_" + path.name)), "".join(header) + "\n" + copy)
    end = f.start + len(f.text)
    return Fault(kind, how, f, f.path, text[:end] + "\n" + copy + text[end:])


def near_copy(f: Function, files: dict[str, str], rng: Random) -> Fault | None:
    if size(f.code) < 8:
        return None
    body = f.statements[0].start
    calls = list(re.compile(CALL).finditer(f.code, body))
    others = sorted(set(re.findall(CALL, mask(files[f.path], f.language))) - {f.name})
    numbers = [(m.start(), m.end(), str(int(m[0]) + 1)) for m in re.compile(r"(?<![\w.])\d+(?![\w.])").finditer(f.code, body)]
    strings = [(m.end() - 1, m.end() - 1, " too") for m in re.compile("§{4,}").finditer(f.code, body) if re.fullmatch(r""".*\w["']""", f.text[m.start():m.end()])]
    edits = {
        "a literal changed": numbers + strings,
        "a call renamed": [(m.start(), m.end(), other) for m in calls if (other := rng.choice(others or [m[0]])) != m[0]],
        "a statement added": [(s.start, s.start, statement(f, 'record("step")')) for s in f.statements],
        "a statement dropped": [(s.start, s.stop, "") for s in f.statements[:-1] if size(f.code[s]) <= 3 and not declared(f.code[s])],
    }
    how = rng.choice([how for how in edits if edits[how]])
    start, end, new = rng.choice(edits[how])
    return place("near copy", how, f, f.text[:start] + new + f.text[end:], files)


def pasted_block(f: Function, files: dict[str, str], rng: Random) -> Fault | None:
    """Paste the fewest statements, from a random one on, that make six lines. The last stays behind: it is often the result."""
    starts, stops = [s.start for s in f.statements], [s.stop for s in f.statements[:-1]]
    blocks = [slice(start, min(ends)) for start in starts if (ends := [stop for stop in stops if size(f.code[start:stop]) >= 6])]
    if not blocks:
        return None
    block = rng.choice(blocks)
    inputs = [name for name in declared(f.code[starts[0]:block.start]) if re.search(rf"\b{name}\b", f.code[block])]
    before = [f.language.declare.format("ticket", 'begin("step")'), *(f.language.declare.format(name, f'ticket.take("{name}")') for name in inputs)]
    after = ["record(ticket.elapsed())", "return finish(ticket)"]
    body = [*(statement(f, s) for s in before), f.text[block], *(statement(f, s) for s in after)]
    how = "up to 9 lines" if size(f.code[block]) < 10 else "10 lines or more"
    return place("pasted block", how, f, f.text[:starts[0]] + "".join(body) + f.text[f.statements[-1].stop:], files)


def orphan(f: Function, files: dict[str, str], pool: list[Function], words: Counter[str]) -> Fault | None:
    """Remove the only call of a private function: its line, or the call alone where its value is used."""
    if words[f.name] != 2 or not re.match(f.language.private, f.code):
        return None
    for caller in pool:
        code, text = caller.code, files[caller.path]
        call = caller is not f and f.name in code and re.compile(rf"(?<![\w.:?)\]])(?:\w+(?:\.|::))*{f.name}\(").search(code, caller.statements[0].start)
        if not call or caller.language is not f.language:
            continue
        start = call.start()
        end = next(i for i in range(call.end(), len(code)) if not depth(code[start:i]))
        left, right = code.rfind("\n", 0, start) + 1, code.index("\n", end) + 1
        opens = re.fullmatch(r"\s*(go |defer |await |void )?", code[left:start]) and not re.search(r"[(\[,=>:&|]$", code[:left].rstrip())
        closes = re.match(r"(\.await)?\??;?[ \t]*\n(?!\s*[.?])", code[end:])
        how, start, end, new = ("statement removed", left, right, "") if opens and closes else ("call replaced", start, end, f.language.nothing)
        return Fault("orphan", how, f, caller.path, text[:caller.start + start] + new + text[caller.start + end:])
    return None


def faults(files: dict[str, str], n: int, seed: int) -> Iterator[Fault]:
    """Yield up to n faults of each kind, each made from a random function of the product's code."""
    rng = Random(seed)
    words = Counter(word for text in files.values() for word in re.findall(r"\w+", text))
    product = [path for path, text in files.items() if not re.search(NOT_PRODUCT, path) and "DO NOT EDIT" not in text]
    pool = [f for path in product if not members.reads(path) for f in functions(path, files[path])]
    others = [f for path in product if members.reads(path) and "Test" not in path for f in members.functions(path, files[path])]
    others = [f for f in others if size(re.sub(r"\n\s*\{", "{", f.code)) >= 6]  # wherever its braces stand
    for f in rng.sample(others, min(n, len(others))):
        end = f.start + len(f.text)
        text = files[f.path][:end] + "\n" + members.disguise(f) + files[f.path][end:]
        yield Fault("copy", "locals renamed", f, f.path, text)
        yield Fault("dead function", "a copy", f, f.path, text)

    def shuffled() -> list[Function]:
        return rng.sample(pool, len(pool))

    for f in islice((f for f in shuffled() if size(f.code) >= 6 and not f.indent), n):
        yield place("copy", "locals renamed", f, f.text, files)
        yield place("dead function", "a copy", f, f.text, files)
    yield from islice(filter(None, (near_copy(f, files, rng) for f in shuffled())), n)
    yield from islice(filter(None, (pasted_block(f, files, rng) for f in shuffled())), n)
    yield from islice(filter(None, (orphan(f, files, pool, words) for f in shuffled())), n)
