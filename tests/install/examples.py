"""Runs the fenced examples of the README and the manual, or of the pages given, and prints TAP.

A page's blocks run in order, in a folder that holds the pictures which examples may name. A block
whose first line is a comment with only a file's name is saved as that file instead.
Python runs in GIMP, with a photograph open as `image` and `layer`.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(sh|python|scheme|ini)\n(.*?)^```$", re.M | re.S)
FILE_NAME = re.compile(r"[#;]+ *([\w-]+\.\w+)\n")
GIMP = ["gimp-console-3.0", "--no-fonts", "--quit", "--batch-interpreter"]
OPEN_PHOTO = """
image = Gimp.file_load(Gimp.RunMode.NONINTERACTIVE, Gio.File.new_for_path("photo.jpg"))
layer = image.get_layers()[0]
"""

# The tests cannot run themselves, the benchmarks take too long, and GIMP's window would wait.
DEV = f"""#!/bin/sh
case $1 in test | bench | lint | gimp) exit ;; esac
exec "{TOP}/dev" "$@"
"""


def furnish(folder):
    (folder / "photos").mkdir()
    for name, size in ("photo.jpg", 480), ("photos/one.jpg", 320), ("photos/two.jpg", 400):
        subprocess.check_call(["convert", TOP / "docs/sample.jpg", "-resize", f"{size}x",
                               folder / name])
    for name in "mask.png", "tower.png":
        subprocess.check_call(["convert", folder / "photo.jpg", "-evaluate", "set", "0", "-fill",
                               "white", "-draw", "circle 240,160 240,110", folder / name])
    (folder / "dev").write_text(DEV)
    (folder / "dev").chmod(0o755)
    (folder / "build").symlink_to(TOP / "build")
    shutil.copytree(TOP / "docs", folder / "docs")


def command_for(language, text, folder):
    if language == "sh":
        return ["bash", "-euo", "pipefail", "-c", text]
    if language == "ini":
        (folder / "example.stirry").write_text(text)
        return ["stirry", "photo.jpg", "-o", "example.png", "--preset", "example.stirry"]
    if language == "python":
        return [*GIMP, "python-fu-eval", "--batch", OPEN_PHOTO + text]
    return [*GIMP, "plug-in-script-fu-eval", "--batch", text]


def run_page(page):
    """Yields each block's place, and what it printed if it failed."""
    markdown = page.read_text()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for block in BLOCK.finditer(markdown):
            language, text = block.groups()
            if not (folder / "dev").exists():
                furnish(folder)
            if saved := FILE_NAME.match(text):
                (folder / saved[1]).write_text(text)
                continue
            run = subprocess.run(command_for(language, text, folder), cwd=folder, text=True,
                                 env=dict(os.environ, HOSTS="2/:"), stdin=subprocess.DEVNULL,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            line = markdown.count("\n", 0, block.start()) + 1
            yield f"{page.name}:{line}", run.returncode and f"{run.stdout}\nstatus {run.returncode}"


def main():
    pages = [Path(name) for name in sys.argv[1:]] or [TOP / "README.md", *TOP.glob("docs/*.md")]
    count = failures = 0
    for page in sorted(pages):
        for place, failure in run_page(page):
            count += 1
            print(f"{'not ok' if failure else 'ok'} {count} - {place}", flush=True)
            if failure:
                failures += 1
                print("\n".join("# " + line for line in failure.splitlines()[-30:]))
    print(f"1..{count}")
    return failures > 0 or count == 0


sys.exit(main())
