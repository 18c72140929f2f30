#!/usr/bin/env python3
"""Retypes real modules: cuts the text at each argument name, block name and reference segment, and completes.

A place counts if hover, on the uncut text, finds a schema or a declaration for it. The word must then be offered.
Its rank is taken after two typed letters, in the server's order, with no filtering by the client.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import NamedTuple

from lsp_client import CAPABILITIES, Client, argument_parser, chosen_modules

KINDS = ("argument", "block", "reference")
TYPE_WORDS = {"string", "number", "bool", "any"}
CODE = re.compile(
    r'(?P<comment>(#|//).*|/\*[\s\S]*?\*/)|<<-?(?P<marker>[\w-]+)\r?\n|(?P<word>[^\W\d][\w-]*)|\d\w*|["{}]'
)
QUOTED = re.compile(r'\\.|\$\$\{|%%\{|[$%]\{|"')
LINE_END = re.compile(r"\r?\n")
TEMPLATE_STARTS = ("${", "%{")


class Place(NamedTuple):
    kind: str
    start: int
    word: str


def words(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each identifier outside comments and literal text, with the number of braces and templates around it."""
    patterns, offset = [CODE], 0
    while patterns and (match := patterns[-1].search(text, offset)):
        offset = match.end()
        if patterns[-1] is not CODE:
            if match[0] in TEMPLATE_STARTS:
                patterns.append(CODE)
            elif not match[0].endswith("{") and not match[0].startswith("\\"):
                patterns.pop()
        elif match["word"]:
            yield match, len(patterns) - 1
        elif match["marker"]:
            patterns.append(re.compile(rf"\$\$\{{|%%\{{|[$%]\{{|^[ \t]*{match['marker']}\s*?$", re.MULTILINE))
        elif match[0] in ('"', "{"):
            patterns.append(QUOTED if match[0] == '"' else CODE)
        elif match[0] == "}":
            patterns.pop()


def places(text: str) -> Iterator[Place]:
    """Leaves out the names that the author invents: those of local values and of loop variables."""
    top_level, is_in_loop_head = "", False
    for match, depth in words(text):
        word, start = match[0], match.start()
        before, after = text[text.rfind("\n", 0, start) + 1 : start], text[match.end() : match.end() + 200]
        top_level = word if depth == 0 and not before else top_level
        if before.endswith(".") and not before.endswith("..."):
            yield Place("reference", start, word)
        elif word in ("for", "in"):
            is_in_loop_head = word == "for"
        elif is_in_loop_head or after.startswith(("(", "::")):
            continue
        elif re.match(r"[ \t]*=(?![=>])", after):
            if (top_level, depth) != ("locals", 1):
                yield Place("argument", start, word)
        elif not before.strip() and re.match(r'[ \t]*["{]', after):
            yield Place("block", start, word)
        elif word not in TYPE_WORDS:
            yield Place("reference", start, word)


def offered(client: Client, path: Path, offset: int) -> list[str]:
    items = (client.ask("completion", path, offset) or {"items": []})["items"]
    return [item["label"] for item in sorted(items, key=lambda item: item.get("sortText", item["label"]))]


def retype(client: Client, path: Path, cut: str) -> Iterator[tuple[Place, bool, bool]]:
    """For each known place: whether its word is offered, and whether it is then among the first five."""
    text = client.open(path)
    for place in [place for place in places(text) if client.ask("hover", path, place.start + 1)]:
        start, typed = place.start, place.word[:2]
        line_end = LINE_END.search(text, start)
        end = line_end.start() if line_end and cut == "line" else len(text)
        client.splice(path, start, end, "")
        is_offered = place.word in offered(client, path, start)
        client.splice(path, start, start, typed)
        is_near_top = place.word in offered(client, path, start + len(typed))[:5]
        client.splice(path, start, start + len(typed), text[start:end])
        yield place, is_offered, is_near_top


def tally(options: argparse.Namespace, path: Path) -> Counter[tuple[str, str]]:
    """Retypes one file with a server of its own."""
    # As editors do, the client asks for an item's documentation only when it shows it.
    completion = {"completionItem": {"snippetSupport": True, "resolveSupport": {"properties": ["documentation"]}}}
    with Client(options.tfsense, path.parent, {**CAPABILITIES, "textDocument": {"completion": completion}}) as client:
        text = client.open(path)
        counts = Counter((kind, "places") for place in places(text) for kind in (place.kind, "all"))
        for place, is_offered, is_near_top in retype(client, path, options.cut):
            outcomes = {"known": True, "offered": is_offered, "first five": is_near_top}
            counts.update((kind, it) for kind in (place.kind, "all") for it in outcomes if outcomes[it])
            if options.show > is_offered and not (is_offered and is_near_top):
                lines, note = text[: place.start].split("\n"), " (ranked low)" if is_offered else ""
                print(f"{path}:{len(lines)}: {lines[-1].lstrip()[-80:]}«{place.word}»{note}", flush=True)
    return counts


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--cut", choices=("line", "file"), default="line", help="drop the rest of this")
    parser.add_argument("--min-offered", type=float, default=98, help="fail below this percentage")
    parser.add_argument("--show", action="count", default=0, help="list the misses; twice: also what ranks low")
    parser.add_argument("--jobs", type=int, help="files at a time; by default one for each processor")
    options = parser.parse_args()

    modules = chosen_modules(options)
    paths = [path for module in modules for path in sorted(module.glob("*.tf"))]
    counts: Counter[tuple[str, str]] = Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for of_file in pool.map(partial(tally, options), paths):
            counts += of_file

    def share(kind: str, outcome: str) -> float:
        return 100 * counts[kind, outcome] / max(counts[kind, "known"], 1)

    print(f"{len(modules)} modules\n{'':10}{'places':>8}{'known':>8}{'offered':>10}{'first five':>12}")
    for kind in (*KINDS, "all"):
        sizes = f"{counts[kind, 'places']:8}{counts[kind, 'known']:8}"
        print(f"{kind:10}{sizes}{share(kind, 'offered'):9.2f}%{share(kind, 'first five'):11.2f}%")
    sys.exit(share("all", "offered") < options.min_offered)


if __name__ == "__main__":
    main()
