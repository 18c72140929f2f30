"""Finds a module's declarations and references by patterns, so that the checks do not ask tfsense for its own answers."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NAME = r"[A-Za-z_][\w-]*"
CODE = re.compile(r'#[^\n]*|//[^\n]*|/\*.*?\*/|<<-?([\w-]+)\r?\n|["{}]', re.DOTALL)
QUOTED = re.compile(r'\\.|\$\$\{|%%\{|[$%]\{|"')
HEADER = re.compile(
    rf'^[ \t]*(variable|output|module|resource|data)[ \t]+(?:"?({NAME})"?[ \t]+)?"?({NAME})"?[ \t]*\{{', re.MULTILINE
)
REFERENCE = re.compile(rf"(?<![\w.-])(?:data\.{NAME}|{NAME})\.({NAME})")
PREFIXES = {"variable": "var", "output": "output", "module": "module", "data": "data", "resource": None}


@dataclass(frozen=True)
class Name:
    """Where the last segment of an address starts."""

    address: str
    path: Path
    offset: int

    @property
    def text(self) -> str:
        return self.address.rsplit(".", 1)[-1]


@functools.lru_cache(maxsize=256)
def code_only(text: str) -> str:
    """Blanks comments and the literal text of templates. Offsets and line ends stay."""
    kept = list(text)

    def blank(start: int, end: int) -> None:
        kept[start:end] = re.sub(r"[^\n]", " ", text[start:end])

    def template(start: int, pattern: re.Pattern[str]) -> int:
        while found := pattern.search(text, start):
            blank(start, found.end())
            if found[0] in ("${", "%{"):
                start = code(found.end(), depth=1)
                blank(start - 1, start)
            elif found[0][0] in "\\$%":
                start = found.end()
            else:
                return found.end()
        return len(text)

    def code(start: int, depth: float) -> int:
        while depth and (found := CODE.search(text, start)):
            start = found.end()
            if found[0] in "{}":
                depth += 1 if found[0] == "{" else -1
                continue
            blank(found.start(), start)
            if found[0] == '"':
                start = template(start, QUOTED)
            elif found[1]:
                start = template(start, re.compile(rf"\$\$\{{|%%\{{|[$%]\{{|^[ \t]*{found[1]}\r?$", re.MULTILINE))
        return start

    code(0, depth=float("inf"))
    return "".join(kept)


def top_level_blocks(code: str) -> Iterator[tuple[str, int, int]]:
    """The first word of each, and its extent."""
    depth = start = 0
    for brace in re.finditer(r"[{}]", code):
        if depth == 0:
            start = code.rfind("\n", 0, brace.start()) + 1
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            yield code[start : brace.end()].split()[0], start, brace.end()


def declarations(path: Path, text: str) -> Iterator[Name]:
    code = code_only(text)
    for keyword, start, end in top_level_blocks(code):
        if header := HEADER.match(text, start):
            yield Name(".".join(filter(None, [PREFIXES[header[1]], header[2], header[3]])), path, header.start(3))
        elif keyword == "locals":
            depth = 0
            for found in re.compile(rf"[{{\[(]|[}}\])]|({NAME})[ \t]*=(?![=>])").finditer(code, start, end):
                if not found[1]:
                    depth += 1 if found[0] in "{[(" else -1
                elif depth == 1:
                    yield Name(f"local.{found[1]}", path, found.start())


def references(path: Path, text: str) -> Iterator[Name]:
    """All that has the form of an address, apart from those in `moved` and `removed` blocks, which are history."""
    code = code_only(text)
    for keyword, start, end in top_level_blocks(code):
        if keyword not in ("moved", "removed"):
            yield from (Name(found[0], path, found.start(1)) for found in REFERENCE.finditer(code, start, end))


def local_calls(path: Path, text: str) -> dict[str, Path]:
    """The folder of each module that the file calls by a local path."""
    calls = {}
    for _, start, end in top_level_blocks(code_only(text)):
        header = HEADER.match(text, start)
        source = re.search(r'^\s*source\s*=\s*"(\.\.?/[^"]*)"', text[start:end], re.MULTILINE)
        if header and header[1] == "module" and source:
            calls[header[3]] = (path.parent / source[1]).resolve()
    return calls


def read_module(folder: Path) -> dict[Path, str]:
    return {path: path.read_bytes().decode() for path in sorted(folder.glob("*.tf")) if path.is_file()}
