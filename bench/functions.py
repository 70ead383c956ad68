"""Find functions and their statements in formatted code, by text alone, so that no parser of stile's picks the faults."""
import re
from collections.abc import Iterator
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    string: str
    comment: str
    header: str  # up to a function's name; groups: indent, name
    private: str  # matches a header that only its own module can call
    declare: str
    end: str
    nothing: str


QUOTED = r'"(?:\\.|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"
SLASHES = r"//.*|/\*[\s\S]*?\*/"
JS = Language(
    "TypeScript/JavaScript", QUOTED + r"|`(?:\\.|[^`\\])*`|(?<=[(=,] |.\()/(?![/*])(?:\\.|\[(?:\\.|[^]\n])*\]|[^/\\\n])+/", SLASHES,
    r"^([ \t]*)(?:export |private |static |async )*(?:function |const (?=\w+ = (?:async )?\()|(?<=\s))(?!(?:constructor|for|if|while|switch)\b)(\w+)(?: = (?:async )?| ?)[(<]",
    r"(async |function |const |\s+private )", "const {} = {}", ";", "undefined")
LANGUAGES = {
    "go": Language("Go", QUOTED + r"|`[^`]*`", SLASHES, r"^()func (?:\([^)]*\) )?(\w+)[(\[]", r"func (\([^)]*\) )?[a-z]", "{} := {}", "", "nil"),
    "py": Language("Python", r'"""[\s\S]*?"""|' + r"'''[\s\S]*?'''|" + QUOTED, r"#.*", r"^( *)(?:async )?def (?!__)(\w+)\(", r" *(async )?def _", "{} = {}", "", "None"),
    "rs": Language("Rust", r'r(?P<hashes>#+)"[\s\S]*?"(?P=hashes)|"(?:\\[\s\S]|[^"\\])*"' + r"|'(?:\\.[^']*|[^'\\])'", SLASHES,
                   r"^( *)(?:pub(?:\(\w+\))? )?(?:const |async )*fn (\w+)[(<]", r"(?! *pub)", "let {} = {}", ";", "Default::default()"),
    "ts": JS, "tsx": JS, "js": JS, "jsx": JS, "mjs": JS,
}
CONTINUES = r"[)\]}{>.?:|&+]|(else|elif|except|finally|catch)\b"


def mask(text: str, language: Language) -> str:
    """Blank the comments and fill the strings, their line breaks too, with §. Offsets stay."""
    def cover(m: re.Match[str]) -> str:
        return "§" * len(m[0]) if m["string"] else re.sub(r".", " ", m[0])
    return re.sub(f"{language.comment}|(?P<string>{language.string})", cover, text)


def depth(code: str) -> int:
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))


def size(code: str) -> int:
    """Count the lines of masked code, docstrings aside."""
    return sum(bool(line.strip("§ \t")) for line in code.splitlines())


class Function(NamedTuple):
    path: str
    language: Language
    name: str
    indent: str
    start: int  # offset in the file
    lines: range
    text: str
    code: str  # text, masked
    statements: list[slice]  # the body's outermost statements, as whole lines of text


def statements(code: str, body: int, end: int) -> list[slice]:
    indent = re.search(r"^[ \t]*(?=\S)", code[body:end], re.M)
    starts = []
    for line in re.finditer(rf"^{indent[0] if indent else ''}(?!{CONTINUES})\S", code[body:end], re.M):
        before = code[body:body + line.start()]
        if depth(before) == 0 and not re.search(r"(^\s*(@|#\[).*|[=\\,])\s*\Z", before, re.M):
            starts.append(body + line.start())
    return [slice(a, b) for a, b in zip(starts, [*starts[1:], end]) if size(code[a:b])]


def functions(path: str, text: str) -> Iterator[Function]:
    """Yield the top-level functions and the methods of classes and inherent impls, except decorated ones."""
    language = LANGUAGES[path.rsplit(".", 1)[1]]
    code = mask(text, language).split("#[cfg(test)]\nmod ")[0] + "\n"
    for m in re.finditer(language.header, code, re.M):
        indent, name = m[1], m[2]
        above = code[:m.start()].rstrip()
        owner = re.findall(r"^[^\s{}].*", above, re.M)[-1:] if indent else []
        is_method = owner and re.match(r"(export )?(abstract )?class |impl\b(?!.* for )", owner[0]) and len(indent) <= 4 and depth(above) <= 1
        if (indent and not is_method) or re.match(r"\s*(@|#\[)", above.rsplit("\n", 1)[-1]) or name in ("main", "init", "default"):
            continue
        # The signature, with any lines that it wraps onto; the deeper lines of the body; the closing brace.
        deeper = rf"(?:{indent}[ \t]+\S.*\n|[ \t]*\n)"
        opens, closes = (":", rf"(?!{indent}[ \t])") if language.name == "Python" else (r"\{", rf"{indent}\}};?[ \t]*\n")
        shape = re.compile(rf"(?:.*[(,][ \t]*\n{deeper}*?{indent}\))?.*{opens}[ \t]*\n({deeper}+){closes}").match(code, m.start())
        if not shape or depth(shape[0]) or depth(shape[1]):
            continue
        whole = shape[0].rstrip()
        end = code.index("\n", m.start() + len(whole)) + 1
        source, masked = (text + "\n")[m.start():end], code[m.start():end]
        first = text.count("\n", 0, m.start()) + 1
        body = statements(masked, shape.start(1) - m.start(), min(shape.end(1), end) - m.start())
        if body:
            yield Function(path, language, name, indent, m.start(), range(first, first + source.count("\n")), source, masked, body)
