"""Runs the test_ functions of a script inside real GIMP, on a profile of its own, and prints TAP.

    launch.py PLUG-IN SCRIPT [--screen WIDTHxHEIGHT [--theme light]] [--only PATTERN]
              [--with STOCK-PLUG-IN ...] [--locale de_DE]
"""

import argparse
import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 1800


def pkg_config(option):
    return subprocess.check_output(["pkg-config", option, "gimp-3.0"], text=True).strip()


def make_profile(profile, plug_in, theme, others):
    """GIMP starts much sooner with only the plug-ins that are needed."""
    (profile / "plug-ins/stirry").mkdir(parents=True)
    (profile / "plug-ins/stirry/stirry").symlink_to(plug_in.resolve())
    for name in "python-eval", "gimpressionist", *others:
        stock = Path(pkg_config("--variable=gimplibdir")) / "plug-ins" / name
        (profile / "plug-ins" / name).symlink_to(stock)
    (profile / "gimprc").write_text(f"""
        (config-version "{pkg_config("--modversion")}")
        (plug-in-path "${{gimp_dir}}/plug-ins")
        (theme-color-scheme {theme})
        (show-welcome-dialog no)
        (check-updates no)""")
    (profile / "shortcutsrc").write_text("""
        (file-version 1)
        (action "plug-in-stirry-swirl" "<Primary>7")
        (action "plug-in-stirry-stir" "<Primary>8")
        (action "file-revert" "<Primary>9")""")


def start(stack, command, **options):
    process = stack.enter_context(subprocess.Popen(command, **options))
    stack.callback(process.terminate)
    return process


def start_desktop(stack, size, folder, environment, log):
    server = start(stack, ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-noreset",
                           "-nolisten", "tcp", "-fbdir", folder],
                   stdout=subprocess.PIPE, stderr=log)
    environment["DISPLAY"] = ":" + server.stdout.readline().decode().strip()
    # Its usual bindings would take an Alt-drag for themselves.
    (folder / "openbox.xml").write_text("<openbox_config><mouse/></openbox_config>")
    start(stack, ["openbox", "--config-file", folder / "openbox.xml"],
          env=environment, stdout=log, stderr=log)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("plug_in", type=Path)
    parser.add_argument("script", type=Path)
    parser.add_argument("--screen")
    parser.add_argument("--theme", default="dark")
    parser.add_argument("--only", default="")
    parser.add_argument("--with", dest="others", nargs="*", default=[])
    parser.add_argument("--locale")
    options = parser.parse_args()

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that GIMP and Xvfb end too
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="stirry-")))
        log = stack.enter_context(open(folder / "log", "w"))
        make_profile(folder / "profile", options.plug_in, options.theme, options.others)
        (folder / "report").touch()
        environment = dict(
            os.environ, GIMP3_DIRECTORY=folder / "profile", XDG_CONFIG_HOME=folder / "config",
            XDG_DATA_HOME=folder / "data", DBUS_SESSION_BUS_ADDRESS="disabled:", NO_AT_BRIDGE="1",
            GDK_BACKEND="x11", GSETTINGS_BACKEND="memory", LANGUAGE="en", PYTHONPATH=HERE,
            PYTHONDONTWRITEBYTECODE="1", STIRRY_FOLDER=folder, STIRRY_ONLY=options.only,
            STIRRY_SCRIPT=options.script.resolve())
        environment.pop("MALLOC_PERTURB_", None)  # Meson's; it slows all of GIMP
        # GTK and GEGL keep much until the end.
        environment["ASAN_OPTIONS"] = environment.get("ASAN_OPTIONS", "") + ":detect_leaks=0"
        if options.locale:
            name = options.locale + ".UTF-8"
            subprocess.run(["localedef", "-i", options.locale, "-f", "UTF-8", folder / name],
                           check=True)
            environment.update(LOCPATH=folder, LC_ALL=name)
        if options.screen:
            start_desktop(stack, options.screen, folder, environment, log)

        if "STIRRY_PRELOAD" in environment:
            environment["LD_PRELOAD"] = environment["STIRRY_PRELOAD"]
        series = ".".join(pkg_config("--modversion").split(".")[:2])
        program = ([f"gimp-{series}", "--no-splash", "--console-messages"] if options.screen
                   else [f"gimp-console-{series}", "--no-data"])
        gimp = start(stack, [*program, "--new-instance", "--quit", "--batch-interpreter",
                             "python-fu-eval", "--batch", "import harness; harness.main()"],
                     env=environment, stdout=log, stderr=log)
        with contextlib.suppress(subprocess.TimeoutExpired):
            gimp.wait(PATIENCE_SECONDS)
        report = (folder / "report").read_text()
        print(report, end="")
        if gimp.returncode != 0:
            sys.stderr.write((folder / "log").read_text(errors="replace"))
        return gimp.returncode != 0 or "\nnot ok " in report


sys.exit(main())
