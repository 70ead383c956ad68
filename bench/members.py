"""Find functions by text alone, and copy them, in the languages where only copies and dead functions are planted."""
import re
from collections.abc import Iterator
from typing import NamedTuple

from functions import JS, QUOTED, SLASHES, Function, Language, depth, mask


class Dialect(NamedTuple):
    language: Language  # of which its name, strings, comments and header count
    depth: int  # of braces around a function, at most
    modifiers: str  # what to take out of a header, and what to put before it, to make the function private
    private: str
    local: str  # declares a local; group: name


def language(name: str, header: str, string: str = QUOTED, comment: str = SLASHES) -> Language:
    return Language(name, string, comment, header, "", "", "", "")


ACCESS = r"\b(?:public|protected|private|internal) "
TYPED = r"(?m)(?:^\s*|\()(?!return|else|goto|throw|await)(?:final |const |struct )?[\w:]+(?:<.*>)?[ \t*&]+([a-z]\w+) ?[=;:]"
MEMBER = r"^([ \t]+)(?:(?:public|protected|private|internal|static|final|async) )+(?!.*\b(?:override|virtual|class|record|operator|new)\b)[\w<>\[\],.? ]+ (\w+)\("
FREE = r"^()(?:\w[\w:<>*&]*[ \t*&]+)*\w[\w:<>]*[ \t*&]*[ \t\n*&]([A-Za-z_]\w*[a-z]\w*)\("
SCRIPT = r"^([ \t]*)(?:async )?(?:function |const (?=\w+ = (?:async )?\())(\w+)"
TEXT = r'"""[\s\S]*?"""|' + QUOTED
LONG = r'"(?:\\[\s\S]|[^"\\])*"' + r"|'(?:\\.|[^'\\])*'"
C = Dialect(language("C", FREE), 0, r"\bstatic ", "static ", TYPED)
CPP = C._replace(language=language("C++", FREE), depth=2)
BASH = Dialect(language("Bash", r"^()(?:function )?([\w:.-]+) ?\(\)", LONG, r"(?<![^\s])#.*"), 0, "^$", "", r"\blocal (?:-\w )?([a-z]\w+)")
DIALECTS = {
    "java": Dialect(language("Java", MEMBER, TEXT), 1, ACCESS, "private ", TYPED),
    "cs": Dialect(language("C#", MEMBER, TEXT), 2, ACCESS, "private ", TYPED),
    "kt": Dialect(language("Kotlin", r"^([ \t]*)(?:(?:private|internal|public|suspend|inline) )*fun (?:<[^(]*> )?(?:[\w.<>?]+\.)?(\w+)\(", TEXT),
                  1, ACCESS, "private ", r"\bva[lr] ([a-z]\w+)"),
    "php": Dialect(language("PHP", r"^([ \t]+)(?:(?:public|protected|private|static) )+function (?!__)(\w+)\(", LONG, SLASHES + r"|#(?!\[).*"),
                   1, ACCESS, "private ", r"\$([a-z]\w+) = "),
    "rb": Dialect(language("Ruby", r"^([ \t]+)def (?!self\.|initialize)(\w+[?!]?)(?=[(\n ])", QUOTED, r"(?<![^\s])#(?!\{).*"), 0, "^$", "private ", r"(?m)^\s+([a-z]\w+) = "),
    "vue": Dialect(language("Vue", SCRIPT, JS.string), 0, "^$", "", r"\b(?:let|const) ([a-z]\w+)"),
    "svelte": Dialect(language("Svelte", SCRIPT, JS.string), 0, "^$", "", r"\b(?:let|const) ([a-z]\w+)"),
    "c": C, "cc": CPP, "cpp": CPP, "sh": BASH, "bash": BASH,
}


def reads(path: str) -> bool:
    return path.rsplit(".", 1)[-1] in (*DIALECTS, "h", "hpp")


def functions(path: str, text: str) -> Iterator[Function]:
    """Yield the functions and methods that have no annotation. Those of a header are never private."""
    if not (dialect := DIALECTS.get(path.rsplit(".", 1)[1])):
        return
    lang = dialect.language
    code = mask(text.split("</script>")[0] if lang.header == SCRIPT else text, lang) + "\n"
    for m in re.finditer(lang.header, code, re.M):
        indent, above = m[1], code[:m.start()].rstrip()
        opens, closes = ("", "end") if lang.name == "Ruby" else (r"[^;{}=\n]*(?:\n[ \t]*)?\{[ \t]*", r"\};?")
        # A parameter's default may have =.
        params = r"(?:(?: = (?:async )?| )?\((?:[^()]|\([^()]*\))*\)(?:[^;{}\n]*=> )?)?"
        body = re.compile(rf"{params}{opens}\n(?:{indent}[ \t].*\n|[ \t]*\n|#.*\n|\w+:\n|{indent}(?:rescue|ensure).*\n)+{indent}{closes}[ \t]*\n").match(code, m.end(2))
        if not body or depth(above) > dialect.depth or depth(body[0]) or re.match(r"\s*(@|#\[|\[|template)", above.rsplit("\n", 1)[-1]) or m[2].lower() == "main":
            continue
        source, first = (text + "\n")[m.start():body.end()], text.count("\n", 0, m.start()) + 1
        yield Function(path, lang, m[2], indent, m.start(), range(first, first + source.count("\n")), source, code[m.start():body.end()], [])


def disguise(f: Function) -> str:
    """Make the function a private one called planted, and rename the locals that can be renamed by text."""
    dialect = DIALECTS[f.path.rsplit(".", 1)[1]]
    at = re.match(f.language.header, f.code).start(2)  # type: ignore[union-attr]
    head = f.indent + dialect.private + re.sub(dialect.modifiers, "", f.text[len(f.indent):at])
    text = head + ("_planted" if f.language.name == "Bash" else "planted") + f.text[at + len(f.name):]
    strings = "".join(c if m == "§" else " " for c, m in zip(f.text, f.code))
    for local in sorted(set(re.findall(dialect.local, f.code))):
        is_other = re.search(rf"(?:\.|->|::|[@:/-]|struct ){local}\b|\b{local}[:(?-]|[{{,(]\s*{local}\s*(?:[,}}]|= )", f.code)
        if not is_other and local not in strings:
            text = re.sub(rf"\b{local}\b", local + "_2", text)
    return text
