#!/usr/bin/env python3
"""Asks for the definition of every reference in some modules, and checks that it lands on the declaration.

The references are those to variables, locals, resources, data sources and module calls, to the outputs of local modules,
and the arguments of calls to local modules.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lsp_client import Client, argument_parser, chosen_modules, offset_of, path_of, position_of
from module_text import (
    HEADER,
    NAME,
    Name,
    code_only,
    declarations,
    local_calls,
    read_module,
    references,
    top_level_blocks,
)

OUTPUT = re.compile(rf"{NAME}(\[[^\[\]\n]*\])?\.({NAME})")


def declared_in(folder: Path) -> dict[str, Name]:
    files = sorted(read_module(folder).items(), key=lambda file: not file[0].stem.endswith("override"))
    return {name.address: name for path, text in files for name in declarations(path, text)}


def expectations(folder: Path) -> Iterator[tuple[str, Name, Name]]:
    """The kind of each reference, the reference and its declaration."""
    files, declared = read_module(folder), declared_in(folder)
    children = {name: declared_in(child) for file in files.items() for name, child in local_calls(*file).items()}
    for path, text in files.items():
        for reference in references(path, text):
            root = reference.address.split(".")[0]
            if root != "output" and reference.address in declared:
                yield (
                    root if root in ("var", "local", "data", "module") else "resource",
                    reference,
                    declared[reference.address],
                )
            picked = OUTPUT.match(text, reference.offset) if root == "module" else None
            if picked and (output := children.get(reference.text, {}).get(f"output.{picked[2]}")):
                yield "module output", Name(output.address, path, picked.start(2)), output
        code = code_only(text)
        for keyword, start, end in top_level_blocks(code):
            header = HEADER.match(text, start) if keyword == "module" else None
            for argument in re.compile(rf"^  ({NAME}) *=", re.MULTILINE).finditer(code, start, end):
                if header and (variable := children.get(header[3], {}).get(f"var.{argument[1]}")):
                    yield "module input", Name(variable.address, path, argument.start(1)), variable


def lands_on(client: Client, reference: Name, declaration: Name) -> bool:
    client.open(reference.path)
    found = client.ask("definition", reference.path, reference.offset)
    if not found or path_of(found[0]["uri"]) != declaration.path:
        return False
    return offset_of(declaration.path.read_bytes().decode(), found[0]["range"]["start"]) == declaration.offset


def main() -> int:
    options = argument_parser(__doc__).parse_args()
    modules = chosen_modules(options)
    asked: Counter[str] = Counter()
    missed = 0
    for folder in modules:
        with Client(options.tfsense, options.folder.resolve()) as client:
            for kind, reference, declaration in expectations(folder):
                asked[kind] += 1
                if not lands_on(client, reference, declaration):
                    missed += 1
                    line = position_of(client.texts[reference.path], reference.offset)["line"] + 1
                    print(f"{reference.path}:{line}: {reference.address} does not lead to its declaration")
    kinds = ", ".join(f"{count} {kind}" for kind, count in asked.most_common())
    print(
        f"{asked.total() - missed} of {asked.total()} references in {len(modules)} modules land on the declaration ({kinds})"
    )
    return 1 if missed or not asked else 0


if __name__ == "__main__":
    sys.exit(main())
