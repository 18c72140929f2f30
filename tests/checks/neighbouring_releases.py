#!/usr/bin/env python3
"""For each pair of neighbouring releases, an argument, block or type that only one of them has must be an error under
the other's lock file, and none under its own."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

CHANGE = re.compile(
    r"(?P<sign>[+-]) (?P<path>[\w.]+): "
    r"(?:(?:required|optional) (?P<member>argument|block)|resource|data source|ephemeral resource)\b"
)
UNKNOWN = {"unknown-argument", "unknown-block", "unknown-type"}


@dataclass(frozen=True)
class Case:
    """One file. `line` has the name in question."""

    path: Path
    line: int
    is_known: bool
    is_argument: bool
    title: str


def source(provider: str, name: str, path: list[str], member: str | None) -> tuple[list[str], int]:
    """The lines of a block that uses the member at `path`, and the number of the member's line."""
    if path[0] == "provider":
        lines, nested = [f'provider "{provider}" {{'], path[1:]
    else:
        keyword, (type_name, *nested) = (path[0], path[1:]) if path[0] in ("data", "ephemeral") else ("resource", path)
        lines = [f'{keyword} "{type_name}" "{name}" {{']
    lines += [f"{block} {{" for block in nested]
    closing = ["}"] * len(nested)
    if member == "argument":
        lines[-1] = f"{nested[-1]} = var.unknown"
        closing.pop()
    own = f'alias = "{name}"' if path[0] == "provider" else f"provider = {provider}"
    # Terraform does not look into a provider block that nothing uses.
    user = [f'data "any_type" "{name}" {{', f"provider = {provider}.{name}", "}"]
    return [*lines, *closing, own, "}", *(user if path[0] == "provider" else [])], len(lines)


def write_module(folder: Path, provider: str, version: str, changes: list[re.Match[str]], own_sign: str) -> list[Case]:
    folder.mkdir(parents=True)
    lock = f'provider "registry.terraform.io/hashicorp/{provider}" {{\n  version = "{version}"\n}}\n'
    (folder / ".terraform.lock.hcl").write_text(lock)
    (folder / "variables.tf").write_text('variable "unknown" {}\n')
    cases = []
    for number, change in enumerate(changes):
        lines, line = source(provider, f"case{number}", change["path"].split("."), change["member"])
        path = folder / f"{number}.tf"
        path.write_text("\n".join(lines) + "\n")
        title = f"{change['path']} under {provider} {version}"
        cases.append(Case(path, line, change["sign"] == own_sign, change["member"] == "argument", title))
    return cases


def run(*command: str | Path) -> str:
    result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if result.returncode not in (0, 1):
        sys.exit(f"{command} exited with {result.returncode}")
    return result.stdout


def failures(tfsense: str, provider: str, old: str, new: str) -> tuple[int, list[str]]:
    lines = run(tfsense, "schema", "diff", provider, old, new).splitlines()
    changes = [match for line in lines if (match := CHANGE.match(line))]
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        cases = write_module(root / "old", provider, old, changes, "-")
        cases += write_module(root / "new", provider, new, changes, "+")
        errors: dict[tuple[Path, int], set[str]] = {}
        for finding in json.loads(run(tfsense, "check", "--format", "json", root)):
            if finding["severity"] == "error":
                place = (Path(finding["file"]).resolve(), finding["start"]["line"])
                errors.setdefault(place, set()).add(finding["code"])
    failed = []
    for case in cases:
        codes = errors.get((case.path, case.line), set())
        # The line of an empty block may rightly have errors about what is missing from it.
        wrong = codes if case.is_argument else codes & UNKNOWN
        if wrong if case.is_known else not codes & UNKNOWN:
            failed.append(f"{case.title}: {', '.join(sorted(codes)) or 'no error'}")
    return len(changes), failed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("providers", nargs="*", default=["google", "google-beta", "kubernetes"])
    parser.add_argument("--tfsense", default="target/release/tfsense")
    options = parser.parse_args()

    passed = True
    for provider in options.providers:
        versions = [line.split()[0] for line in run(options.tfsense, "schema", "list", provider).splitlines()]
        results = [failures(options.tfsense, provider, old, new) for old, new in pairwise(versions)]
        names, failed = sum(count for count, _ in results), [line for _, lines in results for line in lines]
        print(*failed, f"{provider}: {len(results)} pairs, {names} names, {len(failed)} wrong verdicts", sep="\n")
        passed &= names > 0 and not failed
    sys.exit(not passed)


if __name__ == "__main__":
    main()
