#!/usr/bin/env python3
"""Compares `tfsense fmt` with `terraform fmt` on copies of the .tf files in a folder.

The files are tried as they are, with their spacing scrambled, and as short blocks with one random change each. Both
tools must refuse the same files and give the same bytes for the rest, and formatting again must change nothing.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

BLOCK = re.compile(r"^\w[^\n]*\{\n.*?^\}\n", re.MULTILINE | re.DOTALL)
WORD = re.compile(r'"(?:[^"\\\n]|\\.)*"|[\w.-]+|<<-?\w+|[=!<>]=|=>|&&|\|\||::|/\*|\*/|//|[$%]+\{~?|~\}|[ \t]+|.', re.DOTALL)
INSERTIONS = [
    *'{}[]()"\n\n\t =,.:?-!*+#\\$%~\';x0é\r\u00a0',
    *["${", "%{", "~}", "...", "::", "=>", "/*", "*/", "/* c */", "# c\n", "\r\n", "<<EOT\n", "for ", " in ", " if "],
]
# A line that a formatter must change, so that a file which comes back as it was has been refused.
CANARY = "canary=0\n"


def scramble(text: str, rng: random.Random) -> str:
    def respace(word: str) -> str:
        if word.isspace() and word not in "\r\n":
            return rng.choice([" ", "  ", "\t", "     "])
        if word in ("=", ",", "(", ")", "[", "]", "{", "}", "?", ":", "!"):
            return rng.choice(["", "", " "]) + word + rng.choice(["", "", "\t"])
        return word

    tight = re.sub(r" +([=,?]) +|^ +", lambda gap: rng.choice([gap[0], gap[1] or ""]), text, flags=re.MULTILINE)
    return "".join(map(respace, WORD.findall(tight)))


def mutate(text: str, rng: random.Random) -> str:
    words = list(re.finditer(r"[^\w\s]|\n", text))
    start = rng.choice(rng.choice(words).span())
    removed, inserted = rng.choice([(1, ""), (0, rng.choice(INSERTIONS)), (1, rng.choice(INSERTIONS))])
    return text[:start] + inserted + text[start + removed :]


def count_odd_labels(text: str) -> int:
    """`terraform fmt` drops a block's label if it has `$` or `%` in it."""
    return len(re.findall(r'^\s*[\w-]+ (?:"[^"\n]*" )*"[^"\n]*[$%][^\n]*\{\}?$', text, re.MULTILINE))


def run_formatter(command: Sequence[str], texts: Sequence[str]) -> tuple[list[str], str]:
    """Returns the texts as the command leaves them, and its messages."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{index}.tf") for index in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_bytes(text.encode())
        environment = {**os.environ, "CHECKPOINT_DISABLE": "1"}
        result = subprocess.run([*command, folder], env=environment, capture_output=True, check=False)
        return [path.read_bytes().decode() for path in paths], result.stderr.decode(errors="replace")


def compare(title: str, texts: Sequence[str], tfsense: str, terraform: str) -> bool:
    ours, _ = run_formatter([tfsense, "fmt"], texts)
    again, _ = run_formatter([tfsense, "fmt"], ours)
    theirs, messages = run_formatter([terraform, "fmt", "-no-color"], texts)
    refused = {int(index) for index in re.findall(r"^  on \S*?(\d+)\.tf line", messages, re.MULTILINE)}
    # To tfsense a repeated argument is a finding of `check`, and no syntax error.
    repeats = {int(index) for index in re.findall(r"Attribute redefined\s+on \S*?(\d+)\.tf line", messages)}
    compared = [index for index in range(len(texts)) if index not in repeats]
    lose_label = [index for index in compared if count_odd_labels(theirs[index]) < count_odd_labels(ours[index])]
    different = [index for index in compared if ours[index] != theirs[index] and index not in lose_label]
    unstable = [index for index in compared if again[index] != ours[index]]
    changed = sum(theirs[index] != texts[index] for index in compared)
    print(
        f"{title}: {len(compared)} files, of which Terraform changes {changed} and refuses {len(refused - repeats)}; "
        f"{len(different)} differ, {len(unstable)} change when formatted again, "
        f"in {len(lose_label)} Terraform deletes a label and tfsense does not"
    )
    for index in (different + unstable)[:20]:
        versions = {"input": texts[index], "tfsense": ours[index], "terraform": theirs[index], "again": again[index]}
        other = theirs[index] if index in different else again[index]
        start = max(0, len(os.path.commonprefix([ours[index], other])) - 60)
        for name, version in versions.items():
            print(f"  {name:>9}: {json.dumps(version[start : start + 400])}")
        print()
    return not different and not unstable


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for .tf files, which are not changed")
    parser.add_argument("--tfsense", default="target/release/tfsense")
    parser.add_argument("--terraform", default="terraform")
    parser.add_argument("--mutants", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    texts = [path.read_bytes().decode() for path in sorted(options.folder.rglob("*.tf")) if path.is_file()]
    blocks = sorted({block for text in texts for block in BLOCK.findall(text) if len(block) < 1500})
    if not blocks:
        parser.error(f"{options.folder} has no .tf file with a block in it")
    rng = random.Random(options.seed)
    rounds = {
        "As they are": texts,
        "Scrambled": [scramble(text, rng) for text in texts],
        "Mutants": [CANARY + mutate(rng.choice(blocks), rng) for _ in range(options.mutants)],
    }
    results = [compare(title, inputs, options.tfsense, options.terraform) for title, inputs in rounds.items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
