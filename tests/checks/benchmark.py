#!/usr/bin/env python3
"""Times every request and command, and prints Markdown tables. Times are in milliseconds. Needs Linux and GNU time."""

import argparse
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmark_inputs import SHAPES, module_of, repository, write
from lsp_client import CAPABILITIES, Client, Json, ResponseError, position_of

Action = Callable[[], Json]

EDITOR = json.loads(json.dumps(CAPABILITIES))
EDITOR["textDocument"]["completion"]["completionItem"]["resolveSupport"] = {"properties": ["documentation", "detail"]}
EDITOR["textDocument"]["codeAction"] = {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    names = list(header)
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|")
    for row in rows:
        print("| " + " | ".join(row) + " |", flush=True)


def figure(value: float) -> str:
    return f"{value:.2f}" if value < 1 else f"{value:.1f}" if value < 100 else f"{value:.0f}"


def percentile_95(times: list[float]) -> float:
    return sorted(times)[int(0.95 * len(times))]


def spread(times: list[float]) -> str:
    return f"{figure(statistics.median(times))} / {figure(percentile_95(times))}"


def timed(client: Client, action: Action, runs: int) -> list[float]:
    """From sending to the last byte of the answer, which leaves out decoding it."""
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        answer = action()
        times.append((client.received_at - began) * 1000)
        if answer is None:
            raise SystemExit(f"no answer to {action}")
    return times


def status(client: Client, field: str) -> float:
    """In megabytes."""
    return int(Path(f"/proc/{client.process.pid}/status").read_text().split(f"{field}:")[1].split()[0]) / 1024


def place(client: Client, path: Path, marked: str) -> Json:
    """The position of the `|` in `marked`, whose text is searched for."""
    return position_of(client.texts[path], client.texts[path].index(marked.replace("|", "")) + marked.index("|"))


def keystroke(client: Client, path: Path, marked: str) -> Action:
    return typing_at(client, path, place(client, path, marked))


def typing_at(client: Client, path: Path, start: Json) -> Action:
    """Types a letter, or takes it back, and waits for the diagnostics."""
    edits = itertools.cycle([(start, "x"), ({**start, "character": start["character"] + 1}, "")])

    def press() -> Json:
        client.change(path, start, *next(edits))
        return client.await_diagnostics(path)

    return press


def actions(client: Client, path: Path) -> dict[str, Action]:
    """Every request, about the part that all the generated modules share."""

    def at(method: str, marked: str, **more: Json) -> Action:
        return partial(client.ask, method, path, position=place(client, path, marked), **more)

    use, name = "project = var.pro|ject\n}", "  na|me    = lower"
    cursor = {"start": place(client, path, use), "end": place(client, path, use)}
    screen = {"start": {"line": 0, "character": 0}, "end": {"line": 60, "character": 0}}
    layout = {"tabSize": 2, "insertSpaces": True}
    complete_members = at("completion", name)
    member = complete_members()["items"][0]
    return {
        "keystroke in a resource": keystroke(client, path, 'lower("pro|be'),
        "keystroke in a resource's name": keystroke(client, path, 'topic" "pro|be"'),
        "keystroke in a variable's description": keystroke(client, path, "The pro|ject that"),
        "keystroke in the type of a variable that all use": keystroke(client, path, "type        = str|ing"),
        "keystroke in the name of a variable that all use": keystroke(client, path, 'variable "pro|ject'),
        "completion of members": complete_members,
        "completion resolve": partial(client.request, "completionItem/resolve", member),
        "completion of resource types": at("completion", 'resource "|google_pubsub_topic"'),
        "completion of references": at("completion", "project = |var.project\n}"),
        "completion after `var.`": at("completion", use),
        "hover": at("hover", name),
        "signature help": at("signatureHelp", 'lower(|"probe'),
        "definition": at("definition", use),
        "references": at("references", use, context={"includeDeclaration": True}),
        "highlights": at("documentHighlight", use),
        "prepare rename": at("prepareRename", use),
        "rename": at("rename", use, newName="project_id"),
        "code actions": partial(client.ask, "codeAction", path, range=cursor, context={"diagnostics": []}),
        "selection ranges": partial(client.ask, "selectionRange", path, positions=[cursor["start"]]),
        "document symbols": partial(client.ask, "documentSymbol", path),
        "workspace symbols": partial(client.request, "workspace/symbol", {"query": "probe"}),
        "folding": partial(client.ask, "foldingRange", path),
        "document links": partial(client.ask, "documentLink", path),
        "semantic tokens": partial(client.ask, "semanticTokens/full", path),
        "semantic tokens of a screen": partial(client.ask, "semanticTokens/range", path, range=screen),
        "inlay hints of a screen": partial(client.ask, "inlayHint", path, range=screen),
        "formatting": partial(client.ask, "formatting", path, options=layout),
        "range formatting": partial(client.ask, "rangeFormatting", path, range=screen, options=layout),
    }


def opened(tfsense: str, root: Path, path: Path) -> tuple[Client, float]:
    """A server with one open file, and the time from its start to that file's diagnostics."""
    began = time.perf_counter()
    client = Client(tfsense, root, EDITOR)
    client.open(path)
    errors = [it["message"] for it in client.await_diagnostics(path) if it["severity"] == 1]
    if errors:
        raise SystemExit(f"{path} should be valid: {errors[0]}")
    return client, (client.received_at - began) * 1000


def requests(tfsense: str, scratch: Path) -> None:
    columns: dict[str, dict[str, str]] = {}
    for kilobytes in (5, 150, 1500):
        root = write(scratch / f"module{kilobytes}", module_of(kilobytes))
        client, start = opened(tfsense, root, root / "main.tf")
        with client:
            times = {name: spread(timed(client, it, 40)) for name, it in actions(client, root / "main.tf").items()}
            peak = {"peak MB": f"{status(client, 'VmHWM'):.0f}"}
        columns[f"{kilobytes} KB"] = {"start to diagnostics": figure(start), **times, **peak}
    table(["Median / 95th", *columns], ([name, *(it[name] for it in columns.values())] for name in columns["5 KB"]))


def actions_at(client: Client, path: Path, position: Json) -> dict[str, Action]:
    ask = partial(client.ask, path=path)
    at = partial(ask, position=position)
    screen = {"start": {**position, "character": 0}, "end": {"line": position["line"] + 60, "character": 0}}
    layout = {"tabSize": 2, "insertSpaces": True}
    press = typing_at(client, path, position)
    return {
        "keystroke": press,
        "taking it back": press,
        "completion": partial(at, "completion"),
        "hover": partial(at, "hover"),
        "signature help": partial(at, "signatureHelp"),
        "definition": partial(at, "definition"),
        "references": partial(at, "references", context={"includeDeclaration": True}),
        "highlights": partial(at, "documentHighlight"),
        "prepare rename": partial(at, "prepareRename"),
        "rename": partial(at, "rename", newName="renamed"),
        "code actions": partial(ask, "codeAction", range={"start": position, "end": position}, context={"diagnostics": []}),
        "selection ranges": partial(ask, "selectionRange", positions=[position]),
        "document symbols": partial(ask, "documentSymbol"),
        "folding": partial(ask, "foldingRange"),
        "document links": partial(ask, "documentLink"),
        "semantic tokens": partial(ask, "semanticTokens/full"),
        "inlay hints of a screen": partial(ask, "inlayHint", range=screen),
        "formatting": partial(ask, "formatting", options=layout),
        "range formatting": partial(ask, "rangeFormatting", range=screen, options=layout),
    }


def times_in_module(tfsense: str, root: Path, module: Path) -> dict[str, list[float]]:
    """Everything once at each of 200 words, with the module's three largest files open."""
    times = defaultdict(list)
    with Client(tfsense, root, EDITOR) as client:
        paths = sorted(module.glob("*.tf"), key=lambda it: (it.stat().st_size, it))[-3:]
        words = [(path, word.end() - 1) for path in paths for word in re.finditer(r"[a-z]\w+", client.open(path))]
        for path in paths:
            client.await_diagnostics(path)
        for path, offset in random.Random(0).choices(words, k=200):
            for name, action in actions_at(client, path, position_of(client.texts[path], offset)).items():
                began = time.perf_counter()
                with suppress(ResponseError):  # Most words cannot be renamed.
                    action()
                times[name].append((client.received_at - began) * 1000)
    return times


def real_modules(tfsense: str, _scratch: Path, folder: Path | None) -> None:
    if not folder:
        return
    sizes: Counter[Path] = Counter()
    for path in sorted(folder.resolve().rglob("*.tf")):
        sizes[path.parent] += path.stat().st_size
    chosen = sorted(sizes, key=lambda it: abs(sizes[it] - 150_000))[:10]
    modules = [times_in_module(tfsense, folder.resolve(), it) for it in chosen]

    def row(name: str) -> list[str]:
        every = [it for times in modules for it in times[name]]
        return [name, spread(every), figure(max(percentile_95(times[name]) for times in modules)), figure(max(every))]

    kilobytes = [sizes[it] // 1000 for it in chosen]
    title = f"{len(chosen)} modules of {min(kilobytes)} to {max(kilobytes)} KB"
    table([title, "Median / 95th", "The worst module's 95th", "Slowest"], map(row, modules[0]))


def repository_column(tfsense: str, root: Path) -> dict[str, str]:
    child = root / "shared/main.tf"
    client, start = opened(tfsense, root, child)
    with client:
        column, every = {"start to diagnostics": figure(start)}, actions(client, child)
        for name in ("workspace symbols", "references", "rename"):
            first, *later = timed(client, every[name], 11)
            column |= {f"{name}, the first time": figure(first), f"{name}, later": spread(later)}
        callers = sorted(root.glob("team0/*/main.tf"))
        for caller in callers:
            client.open(caller)
            client.await_diagnostics(caller)
        press = keystroke(client, child, 'variable "pro|ject')

        def until_all_know() -> bool:
            is_broken = any(it["severity"] == 1 for it in press())
            for caller in callers:
                client.await_until(partial(has_errors, client, caller, is_broken))
            return True

        column["a keystroke in a child, until its 100 open callers know"] = spread(timed(client, until_all_know, 20))
        column["peak MB"] = f"{status(client, 'VmHWM'):.0f}"
    return column | {"`tfsense check`": figure(command([tfsense, "check", str(root)], runs=3)[0])}


def has_errors(client: Client, path: Path, expected: bool) -> bool:
    return any(it["severity"] == 1 for it in client.diagnostics[path]) == expected


def repositories(tfsense: str, scratch: Path) -> None:
    sizes = (700, 7000)
    columns = [repository_column(tfsense, write(scratch / f"repository{it}", repository(it, 100))) for it in sizes]
    table(["", *(f"{it} modules" for it in sizes)], ([name, *(it[name] for it in columns)] for name in columns[0]))


def command(arguments: list[str], runs: int = 9, stdin: Path = Path(os.devnull), cwd: str = ".") -> tuple[float, float]:
    """The median time, and the peak memory in megabytes."""
    times = []
    for _ in range(runs):
        with stdin.open() as source:
            began = time.perf_counter()
            code = subprocess.run(arguments, stdin=source, cwd=cwd, capture_output=True, check=False).returncode
            times.append((time.perf_counter() - began) * 1000)
        if code not in (0, 1):
            raise SystemExit(f"{arguments} exited with {code}")
    # A child of this process would count this process's memory too.
    with stdin.open() as source:
        measured = subprocess.run(["time", "-f", "%M", *arguments], stdin=source, cwd=cwd, capture_output=True, check=False)
    return statistics.median(times), int(measured.stderr.split()[-1]) / 1024


def commands(tfsense: str, scratch: Path, folder: Path | None, schemas: Path | None) -> None:
    os.environ["XDG_DATA_HOME"] = str(scratch / "data")
    small, large = (str(write(scratch / f"module{it}", module_of(it))) for it in (5, 1500))
    inputs = {"5 KB": small, "1500 KB": large} | ({"the folder": str(folder)} if folder else {})
    verbs = ("check", "check --format sarif", "fmt --check")
    lines = {f"`{verb}`, {name}": [*verb.split(), path] for verb in verbs for name, path in inputs.items()}
    for line in (
        "docs google_compute_instance.boot_disk",
        "explain cycle",
        "completions bash",
        "schema list",
        "schema diff google 6.13 7.33",
    ):
        lines[f"`{line}`"] = line.split()
    costs = {name: command([tfsense, *arguments]) for name, arguments in lines.items()}
    if schemas:
        costs["`schema import`"] = command([tfsense, "schema", "import"], runs=3, stdin=schemas, cwd=small)
    table(["Command", "Median", "Peak MB"], ([name, figure(it[0]), f"{it[1]:.0f}"] for name, it in costs.items()))


def shape_costs(tfsense: str, root: Path) -> tuple[float, float, dict[str, float]]:
    client, start = opened(tfsense, root, root / "main.tf")
    with client:
        times = {name: min(timed(client, it, 4)) for name, it in actions(client, root / "main.tf").items()}
    return *command([tfsense, "check", str(root)], runs=5), {"start": start, **times}


def shapes(tfsense: str, scratch: Path) -> None:
    def row(name: str) -> list[str]:
        size, files = SHAPES[name]
        small, large = (shape_costs(tfsense, write(scratch / f"{name} {it}", files(it))) for it in (size, size * 10))
        session = [sum(it[2].values()) for it in (small, large)]
        slowest = max(large[2], key=large[2].__getitem__)
        pairs = [(small[0], large[0]), (small[1], large[1]), session]
        growth = [f"{figure(after)} ({after / before:.1f}x)" for before, after in pairs]
        return [f"{name}, {size * 10}", *growth, f"{slowest}: {figure(large[2][slowest])}"]

    table(["Shape (growth from a tenth)", "`check`", "Its peak MB", "Every request once", "The slowest"], map(row, SHAPES))


def endurance(tfsense: str, scratch: Path) -> None:
    root = write(scratch / "endurance", module_of(20))
    client, _ = opened(tfsense, root, root / "main.tf")
    with client:
        presses = [keystroke(client, root / "main.tf", it) for it in ('lower("pro|be', 'variable "pro|ject')]
        rows = []
        for done, count in ((1000, 1000), (10_000, 9000), (100_000, 90_000)):
            for press in itertools.islice(itertools.cycle(presses), count):
                press()
            rows.append([f"MB in use after {done} edits", f"{status(client, 'VmRSS'):.1f}"])

        def nanoseconds() -> int:
            return sum(int(it.read_text().split()[0]) for it in Path(f"/proc/{client.process.pid}").glob("task/*/schedstat"))

        time.sleep(1)
        before = nanoseconds()
        time.sleep(5)
        table(["", ""], [*rows, ["CPU time in 5 idle seconds", figure((nanoseconds() - before) / 1e6)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tfsense", default="target/release/tfsense")
    parser.add_argument("--folder", type=Path, help="real modules to time the requests and commands on as well")
    parser.add_argument("--schemas", type=Path, help="the output of `terraform providers schema -json` for google")
    parser.add_argument("--only", choices=["requests", "real", "repositories", "commands", "shapes", "endurance"])
    options = parser.parse_args()
    parts: dict[str, Callable[[str, Path], None]] = {
        "requests": requests,
        "real": partial(real_modules, folder=options.folder),
        "repositories": repositories,
        "commands": partial(commands, folder=options.folder, schemas=options.schemas),
        "shapes": shapes,
        "endurance": endurance,
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, part in parts.items():
            if options.only in (None, name):
                part(os.path.abspath(options.tfsense), Path(scratch).resolve())


if __name__ == "__main__":
    main()
