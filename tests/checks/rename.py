#!/usr/bin/env python3
"""Renames every declaration of some modules, and then renames it back.

A rename must leave no reference to the old name and add no diagnostic, in the module or in its callers. Renaming back
must restore the text, apart from one `moved` block. Where an earlier move ended at the old name, it has to end at the
other name afterwards, since Terraform rejects two moves to one address: those are counted apart. With --validate, every
declaration of a module is also renamed in a copy, where `terraform validate` must still pass.
"""

import argparse
import contextlib
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from lsp_client import Client, ResponseError, argument_parser, chosen_modules, edited, path_of
from module_text import Name, declarations, local_calls, read_module, references

Findings = Counter[tuple[Path, str]]

SUFFIX = "_renamed"
RESTORED = "restored"
REDIRECTED = "restored but for an earlier move"
MOVED = re.compile(r"\r?\nmoved \{\r?\n[^{}]*\}\r?\n")


def rename(client: Client, declaration: Name, new_name: str) -> dict[Path, str]:
    """Applies the server's edits to the open documents, and returns the texts as they were."""
    client.ask("prepareRename", declaration.path, declaration.offset)
    changes = client.ask("rename", declaration.path, declaration.offset, newName=new_name)["changes"]
    before = {path_of(uri): client.open(path_of(uri)) for uri in changes}
    for uri, edits in changes.items():
        client.set_text(path_of(uri), edited(before[path_of(uri)], edits))
    return before


def find(client: Client, path: Path, address: str) -> Name | None:
    return next((name for name in declarations(path, client.open(path)) if name.address == address), None)


def findings(client: Client, paths: list[Path]) -> Findings:
    for path in paths:
        client.open(path)
    return Counter((path, found["code"]) for path in paths for found in client.fresh_diagnostics(path))


def restoration(before: dict[Path, str], after: dict[Path, str], address: str) -> str:
    """How far renaming back has restored the texts."""
    block_count = redirected = 0
    for path, text in before.items():
        added = [block for block in MOVED.findall(after[path]) if f"from = {address}{SUFFIX}" in block]
        block_count += len(added)
        rest = after[path].replace(added[0], "") if added else after[path]
        rest, count = re.subn(rf"(?m)^(\s*to\s*=\s*){re.escape(address)}{SUFFIX}\b", rf"\g<1>{address}", rest)
        redirected += count
        if rest.rstrip("\r\n") != text.rstrip("\r\n") or block_count > 1:
            return "renaming back gives another text"
    return REDIRECTED if redirected else RESTORED


def outcome_of(client: Client, declaration: Name, related: list[Path], expected: Findings) -> str:
    watched = [path for path in related if declaration.text in client.open(path)]
    own = [path for path in watched if path.parent == declaration.path.parent]
    before = rename(client, declaration, declaration.text + SUFFIX)
    try:
        if any(name.address == declaration.address for path in own for name in references(path, client.texts[path])):
            return "a reference still has the old name"
        if added := findings(client, watched) - expected:
            return f"new diagnostics: {sorted(added)}"
        renamed = find(client, declaration.path, declaration.address + SUFFIX)
        if not renamed:
            return "the declaration was not renamed"
        before = rename(client, renamed, declaration.text) | before
        return restoration(before, client.texts, declaration.address)
    finally:
        for path, text in before.items():
            client.set_text(path, text)


def is_valid(options: argparse.Namespace, folder: Path) -> bool:
    environment = {**os.environ, "CHECKPOINT_DISABLE": "1"}
    steps = [["init", "-backend=false", f"-plugin-dir={options.plugin_dir.resolve()}"], ["validate"]]
    runs = (
        subprocess.run([options.terraform, *step], cwd=folder, env=environment, capture_output=True, check=False)
        for step in steps
    )
    return all(run.returncode == 0 for run in runs)


def stays_valid(options: argparse.Namespace, module: Path, callers: list[Path]) -> bool | None:
    """`None` where Terraform does not accept the module as it is."""
    root = options.folder.resolve()
    with tempfile.TemporaryDirectory() as temporary:
        copy = Path(shutil.copytree(root, Path(temporary).resolve() / "copy", symlinks=True))
        module, *callers = (copy / folder.relative_to(root) for folder in [module, *callers[:1]])
        if not is_valid(options, module):
            return None
        folders = [module, *(caller for caller in callers if is_valid(options, caller))]
        with Client(options.tfsense, copy) as client:
            for name in [name for file in read_module(module).items() for name in declarations(*file)]:
                if declaration := find(client, name.path, name.address):
                    with contextlib.suppress(ResponseError):
                        rename(client, declaration, name.text + SUFFIX)
            for path, text in client.texts.items():
                path.write_bytes(text.encode())
        return all(is_valid(options, folder) for folder in folders)


def callers_in(root: Path) -> dict[Path, list[Path]]:
    callers = defaultdict(list)
    for folder in sorted({path.parent for path in root.rglob("*.tf") if ".terraform" not in path.parts}):
        for child in {child for file in read_module(folder).items() for child in local_calls(*file).values()}:
            callers[child].append(folder)
    return callers


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--validate", type=int, default=0, metavar="COUNT", help="how many modules Terraform judges")
    parser.add_argument("--terraform", default="terraform")
    parser.add_argument("--plugin-dir", type=Path, help="a filesystem mirror with the modules' providers")
    options = parser.parse_args()
    if options.validate and not options.plugin_dir:
        parser.error("--validate needs --plugin-dir")
    modules, callers = chosen_modules(options), callers_in(options.folder.resolve())

    counts: Counter[str] = Counter()
    for module in modules:
        related = [path for folder in [module, *callers[module]] for path in read_module(folder)]
        with Client(options.tfsense, options.folder.resolve()) as client:
            expected = findings(client, related)
            for declaration in [name for file in read_module(module).items() for name in declarations(*file)]:
                try:
                    outcome = outcome_of(client, declaration, related, expected)
                except ResponseError as refusal:
                    outcome = f"refused: {refusal}"
                counts[outcome if outcome in (RESTORED, REDIRECTED) else "failed"] += 1
                if outcome not in (RESTORED, REDIRECTED):
                    print(f"{declaration.address} in {declaration.path}: {outcome}", flush=True)
    outcomes = ", ".join(f"{counts[outcome]} {outcome}" for outcome in (RESTORED, REDIRECTED, "failed"))
    print(f"{counts.total()} declarations in {len(modules)} modules: {outcomes}", flush=True)

    verdicts: list[bool] = []
    for module in random.Random(options.seed).sample(modules, len(modules)):
        if len(verdicts) < options.validate and (verdict := stays_valid(options, module, callers[module])) is not None:
            verdicts.append(verdict)
            if not verdict:
                print(f"Terraform rejects {module} after the renames", flush=True)
    if options.validate:
        print(f"Terraform accepts {sum(verdicts)} of {len(verdicts)} modules with every declaration renamed")
    is_sampled = bool(verdicts) or not options.validate
    return 0 if counts[RESTORED] and not counts["failed"] and is_sampled and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
