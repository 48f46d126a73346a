"""The stirry command, as a shell runs it. ImageMagick makes the inputs and reads the results.

    command.py STIRRY SETTINGS-PAGE [WORD]
"""

import os
import pty
import random
import re
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

import numpy as np

TOP = Path(__file__).resolve().parents[2]
STIRRY, SETTINGS_PAGE = (Path(word).resolve() for word in sys.argv[1:3])
UNMOVED = ["flow=still", "brushwork=0", "hold=0"]


class Skip(Exception):
    pass


def outside(name):
    folder = TOP.parent / "shared/data" / name
    if not folder.is_dir():
        raise Skip(f"there is no {folder}")
    return folder


def run(*words, **options):
    return subprocess.run([STIRRY, *map(str, words)], capture_output=True, text=True,
                          errors="replace", timeout=300, **options)


def stirry(*words):
    done = run(*words)
    assert (done.returncode, done.stderr) == (0, ""), done


def magick(*words):
    return subprocess.run(["convert", *map(str, words)], check=True, capture_output=True).stdout


def photo(name="photo.png", *words):
    magick(TOP / "docs/sample.jpg", "-strip", "-resize", "120x80!", *words, name)
    return name.split(":")[-1]


def describe(path, what):
    return magick(path, "-format", what, "info:").decode()


def pixels(path, *words):
    """Returns rows of the file's own R'G'B'A numbers, on a scale of 65535."""
    data = magick(path, *words, "-depth", 16, "-endian", "MSB", "pam:-")
    width, height, depth = map(int, re.findall(rb"(?:WIDTH|HEIGHT|DEPTH) (\d+)", data[:200]))
    rows = np.frombuffer(data[-2 * width * height * depth:], ">u2").reshape(height, width, depth)
    rows = rows if depth % 2 == 0 else np.dstack([rows, np.full((height, width), 65535)])
    return rows[..., [0, 0, 0, 1] if depth < 3 else [0, 1, 2, 3]].astype(int)


def files(folder="."):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}


def profile(gamma, grey=False):
    """Returns an ICC profile with Adobe RGB's primaries."""
    def xyz(*values):
        return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(65536 * v) for v in values))
    white, curve = xyz(0.9642, 1, 0.8249), b"curv\0\0\0\0" + struct.pack(">IHH", 1, gamma * 256, 0)
    tags = {b"kTRC": curve} if grey else {
        b"rXYZ": xyz(0.60974, 0.31111, 0.01947), b"gXYZ": xyz(0.20528, 0.62567, 0.06087),
        b"bXYZ": xyz(0.14919, 0.06322, 0.74457), b"rTRC": curve, b"gTRC": curve, b"bTRC": curve}
    tags |= {b"wtpt": white, b"cprt": b"text\0\0\0\0" + bytes(range(33, 96)) + b"\0"}
    table, body = struct.pack(">I", len(tags)), b""
    for name, tag in tags.items():
        table += name + struct.pack(">II", 132 + 12 * len(tags) + len(body), len(tag))
        body += tag
    head = (struct.pack(">I4xI", 128 + len(table + body), 0x02100000) + b"mntr"
            + (b"GRAY" if grey else b"RGB ") + b"XYZ " + bytes(12) + b"acsp" + bytes(28)
            + white[8:])
    return head.ljust(128, b"\0") + table + body


# --- Files ---

def test_depth_channels_and_every_pixel_are_kept():
    fade = ["-alpha", "set", "-channel", "A", "-fx", "0.2+0.8*i/w", "+channel"]
    grey = ["-colorspace", "Gray"]
    kinds = {
        "rgb8.png": [], "rgb16.png": ["-define", "png:bit-depth=16", "-depth", 16],
        "rgba8.png": fade, "grey.png": grey, "grey-alpha.png": grey + fade,
        "interlaced.png": ["-interlace", "PNG"],
        "rgb8.tif": ["-compress", "LZW"], "rgba16.tif": [*fade, "-depth", 16],
        "grey16.tif": [*grey, "-depth", 16, "-endian", "MSB"],
        "tiled.tif": ["-define", "tiff:tile-geometry=32x48"],
        "planes.tif": ["-interlace", "Plane", "-depth", 16],
        "float.tif": ["-define", "quantum:format=floating-point", "-depth", 32, "-compress", "Zip"],
    }
    stirry(*(photo(name, *words) for name, words in kinds.items()), "-o", "out", *UNMOVED)
    for name in kinds:
        assert describe(f"out/{name}", "%z %[channels]") == describe(name, "%z %[channels]"), name
        assert np.array_equal(pixels(f"out/{name}"), pixels(name)), name


def test_rarer_files_come_out_as_they_look():
    inks = ["-colorspace", "CMYK"]
    kinds = {"palette.tif": ["-colors", 50, "-type", "Palette"], "inks.tif": inks,
             "fax.tif": ["-monochrome", "-compress", "Group4"], "print.jpg": inks,
             "progressive.jpg": ["-interlace", "JPEG"], "grey.jpg": ["-colorspace", "Gray"]}
    stirry(*(photo(name, *words) for name, words in kinds.items()), "-o", "out", "--format", "png",
           *UNMOVED)
    for name in kinds:
        difference = pixels(f"out/{name[:-4]}.png") - pixels(name, "-colorspace", "sRGB")
        assert abs(difference).mean() < 2 * 257, (name, abs(difference).mean() / 257)


def test_profile_and_resolution_pass_between_all_formats():
    for gamma, grey in (2, False), (1, False), (2, True):
        Path("own.icc").write_bytes(profile(gamma, grey))
        source = photo("in.tif", *["-colorspace", "Gray"] * grey, "-profile", "own.icc",
                       "-units", "PixelsPerInch", "-density", 254)
        for name in "a.png", "b.jpg", "c.tif":
            stirry(source, "-o", name, "--quality", 100, *UNMOVED)
            assert magick(name, "icc:-") == profile(gamma, grey), name
            source = name
        assert describe(source, "%x %U") == "254 PixelsPerInch"
        assert abs(pixels(source) - pixels("in.tif")).mean() < 257


def test_transparency_becomes_white_in_a_jpeg():
    magick("-size", "16x16", "xc:rgba(0,0,0,0.2)", "PNG32:veil.png")
    stirry("veil.png", "-o", "out.jpg", *UNMOVED)
    assert abs(pixels("out.jpg")[..., :3] - 0.8 * 65535).max() <= 257


def test_every_orientation_of_a_tiff_comes_out_upright():
    names = ["TopLeft", "TopRight", "BottomRight", "BottomLeft",
             "LeftTop", "RightTop", "RightBottom", "LeftBottom"]
    sources = [photo(f"{name}{kind}.tif", "-type", kind, "-orient", name)
               for name in names for kind in ("TrueColor", "Palette")]
    stirry(*sources, "-o", "out", *UNMOVED)
    for name in sources:
        assert describe(f"out/{name}", "%[orientation]") == "TopLeft"
        assert abs(pixels(f"out/{name}") - pixels(name, "-auto-orient")).max() <= 257


def test_the_eight_exif_orientations_come_out_upright():
    folder = outside("exif")
    stirry(*folder.glob("*.jpg"), "-o", "out")
    upright = pixels("out/Landscape_1.jpg", "-scale", "18x12!")
    for number in range(2, 9):
        name = f"out/Landscape_{number}.jpg"
        assert describe(name, "%wx%h %[orientation]") == "1800x1200 Undefined"
        turned = abs(upright - upright[:, ::-1]).mean()
        assert abs(pixels(name, "-scale", "18x12!") - upright).mean() < turned / 3


def test_all_of_pngsuite_is_painted_at_its_own_size():
    sources = sorted(outside("pngsuite").glob("*.png"))
    for first in range(0, len(sources), 20):  # all at once would time out under the sanitizers
        stirry(*sources[first:first + 20], "-o", "out/")
    assert len(sources) == 161
    for source in sources:
        size = struct.unpack(">II", source.read_bytes()[16:24])
        result = struct.unpack(">II", Path("out", source.name).read_bytes()[16:24])
        assert result == size, source.name


# --- Options ---

def test_white_in_the_mask_is_the_selection():
    square = ["-fill", "white", "-draw", "rectangle 40,10 79,39"]
    magick("-size", "120x80", "xc:black", *square, "black.png")
    magick("-size", "120x80", "xc:rgba(255,255,255,0)", *square, "PNG32:clear.png")
    for mask in "black.png", "clear.png":
        stirry(photo(), "-o", "out.png", "--mask", mask, "paint-obstacles=false")
        changed = (pixels("out.png") != pixels("photo.png")).any(axis=2)
        assert not changed[10:40, 40:80].any() and changed[45:].mean() > 0.9


def test_a_setting_overrides_the_preset_wherever_it_stands():
    Path("own.stirry").write_text("[Settings]\nrelief=2\nhold=0\n")
    stirry(photo(), "relief=0.5", "--preset", "own.stirry", "-o", "a.png")
    stirry("photo.png", "relief=0.5", "hold=0", "-o", "b.png", "--threads", 3)
    stirry("photo.png", "relief=0.5", "-o", "c.png")
    assert files()["a.png"] == files()["b.png"] != files()["c.png"]


def test_gestures_from_a_file_come_first():
    first, second = "push strength=1 0.3,0.5 0.5,0.5", "twirl radius=0.4 0.5,0.5,0 0.5,0.5,1"
    Path("moves").write_text(first)
    stirry(photo(), "--gestures", "moves", f"gestures={second}", "-o", "a.png", *UNMOVED)
    stirry("photo.png", f"gestures={first};{second}", "-o", "b.png", *UNMOVED)
    assert files()["a.png"] == files()["b.png"]
    assert not np.array_equal(pixels("a.png"), pixels("photo.png"))


def test_help_and_the_manual_list_every_setting():
    names = re.findall(r"^\| `([a-z-]+)`", SETTINGS_PAGE.read_text(), re.MULTILINE)
    told, manual = run("--help").stdout, STIRRY.with_name("stirry.1").read_text()
    assert {"seed", "gestures", "frames"} < set(names) and "brushwork=1  (0 to 1)" in told
    assert all(f"  {name}=" in told and name.replace("-", r"\-") + "=" in manual for name in names)
    assert re.fullmatch(r"stirry \d+\.\d+\.\d+\n", run("--version").stdout)


def test_the_settings_page_is_up_to_date():
    assert (TOP / "docs/settings.md").read_text() == SETTINGS_PAGE.read_text(), \
        "refresh it with: ./dev exec ninja -C build/dev settings-page"


def test_progress_shows_on_a_terminal():
    screen, terminal = pty.openpty()
    subprocess.run([STIRRY, photo(), "-o", "out.png", "duration=0.1"], stderr=terminal, check=True)
    os.close(terminal)
    with open(screen, "rb", buffering=0) as shown:
        assert re.search(rb"Reading photo.png \d+%", shown.read(4096))


# --- Refusals ---

def test_a_wrong_request_is_named_and_nothing_is_written():
    photo()
    magick("-size", "5x5", "xc:white", "small.png")
    Path("moves").write_text("push 0.1,0.1 0.2,0.2\nshove 0.5,0.5\n")
    before = files()
    for words, status, named in [
            (["sede=3"], 2, "sede"), (["hold=1.5"], 2, "1.5"), (["flow=swirl"], 2, "swirls"),
            (["hold=nan"], 2, "hold"), (["--preset", "monet"], 2, "monet"),
            (["--fast"], 2, "--fast"), (["--format", "gif"], 2, "gif"),
            (["--threads", 0], 2, "--threads"), (["--quality", 101], 2, "101"),
            (["--gestures", "moves"], 2, "line 2"), (["--mask", "absent.png"], 2, "absent.png"),
            (["frames=4", "--frame-range", "3-5"], 2, "3-5"), (["-o", "out.gif"], 2, "out.gif"),
            (["small.png"], 2, "folder"), (["--mask", "small.png"], 1, "5 × 5"),
            (["-o", "absent/out.png"], 1, "absent/out.png"),
            (["frames=4", "loop=true", "flow=still"], 1, "current")]:
        done = run("photo.png", "-o", "out.png", *words)
        assert done.returncode == status and named in done.stderr, done
        assert files() == before, words


def test_a_bad_file_does_not_stop_the_rest():
    bad = ["absent.png", "empty.png", "words.jpg"]
    Path("empty.png").touch()
    Path("words.jpg").write_text("Not a picture")
    for name in "cut.png", "cut.jpg", "cut.tif":
        whole = Path(photo(name)).read_bytes()
        Path(name).write_bytes(whole[:len(whole) // 2])
        bad.append(name)
    done = run(*bad, photo("./-good one's.png"), "-o", "out")
    assert done.returncode == 1 and list(files("out")) == ["-good one's.png"]
    assert [line.split(": ")[1] for line in done.stderr.splitlines()] == bad


def test_each_damaged_file_is_painted_or_named():
    chance, names = random.Random(1), []
    for kind in "png", "jpg", "tif":
        whole = Path(photo(f"whole.{kind}", "-resize", "24x16")).read_bytes()
        for number in range(60):
            data = bytearray(whole)
            data[chance.randrange(-200, 200)] = chance.randrange(256)
            names.append(f"{number}.{kind}")
            Path(names[-1]).write_bytes(data)
    done = run(*names, "-o", "out", *UNMOVED)
    refused = re.findall(r"^stirry: (?:out/)?(.*?):", done.stderr, re.MULTILINE)
    assert done.returncode == 1 and sorted([*refused, *files("out")]) == sorted(names)


def test_no_input_is_written_over():
    photo(), photo("mask.png"), photo("f-0002.png")
    os.symlink("photo.png", "alias.png")
    os.link("photo.png", "twin.png")
    before = files()
    for words in (["photo.png", "-o", "./photo.png"], ["photo.png", "-o", "."],
                  ["alias.png", "-o", "photo.png"], ["photo.png", "-o", "twin.png"],
                  ["photo.png", "--mask", "mask.png", "-o", "mask.png"],
                  ["f-0002.png", "frames=3", "-o", "f.png"]):
        done = run(*words)
        assert done.returncode == 1 and "input" in done.stderr and files() == before, done


def test_two_pictures_of_one_name_do_not_share_a_result():
    os.mkdir("other")
    done = run(photo(), photo("other/photo.png", "-negate"), "-o", "out", *UNMOVED)
    assert done.returncode == 1 and "same name" in done.stderr
    assert np.array_equal(pixels("out/photo.png"), pixels("photo.png"))


def test_a_file_that_does_not_fit_leaves_the_old_one():
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
    photo()
    for name in "out.png", "out.jpg", "out.tif":
        Path(name).write_text("old")
        before = files()
        done = run("photo.png", "-o", name, preexec_fn=limit_files)
        assert done.returncode == 1 and name in done.stderr and files() == before, done


def test_too_little_memory_is_an_error_message():
    if b"__asan_init" in STIRRY.read_bytes():
        raise Skip("the sanitizer itself needs terabytes of addresses")
    photo("photo.jpg", "-scale", "4000x3000!")
    for megabytes in range(300, 9000, 40):
        done = run("photo.jpg", "-o", "out.jpg", preexec_fn=lambda: resource.setrlimit(
            resource.RLIMIT_AS, (megabytes << 20,) * 2))
        if done.returncode == 0:
            break
        assert done.returncode == 1 and "not enough memory" in done.stderr, (megabytes, done)
    assert megabytes > 300 and done.returncode == 0


# --- Several jobs ---

def recipe(heading):
    """Runs the command that the manual gives under a heading, with two local jobs."""
    page = (TOP / "docs/command.md").read_text()
    command = re.search(rf"### {heading}\n\n```sh\n(.*?)```", page, re.DOTALL)[1]
    path = f"{STIRRY.parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["bash", "-ec", command], check=True, capture_output=True,
                   env=dict(os.environ, PATH=path, HOSTS="2/:", PARALLEL_HOME=os.getcwd()))


def test_a_folder_stands_for_its_pictures():
    os.makedirs("photos/older")
    assert "photos” has no PNG, JPEG or TIFF" in run("photos", "-o", "painted").stderr
    assert not os.path.exists("painted")
    photo("photos/a.JPG")
    stirry("photos", "-o", "one")
    assert list(files("one")) == ["a.JPG"]
    for name in ["b.png", ".hidden.png", "older/c.png"]:
        photo("photos/" + name)
    Path("photos/notes.txt").write_text("not a picture")
    stirry("photos", "-o", "painted")
    assert sorted(files("painted")) == ["a.JPG", "b.png"]
    before = Path("photos/b.png").read_bytes()
    assert run("photos", "-o", "photos").returncode == 1
    assert Path("photos/b.png").read_bytes() == before


def test_parallel_jobs_paint_a_folder_as_one_does():
    os.mkdir("photos")
    sources = [photo(f"photos/{name}.jpg", "-rotate", 90 * turns)
               for turns, name in enumerate(["a", "it's b", "$c"])]
    recipe("A folder")
    stirry(*sources, "-o", "alone", "--preset", "starry-night")
    assert len(files("alone")) == 3 and files("painted") == files("alone")


def test_parallel_jobs_make_the_frames_of_one():
    photo("photo.jpg")
    recipe("An animation")
    stirry("photo.jpg", "-o", "alone/", "--format", "png", "frames=48")
    assert sorted(files("alone")) == [f"photo-{number:04}.png" for number in range(1, 49)]
    assert files("frames") == files("alone")


def main():
    tests = [(name[5:].replace("_", "-"), test) for name, test in globals().items()
             if name.startswith("test_") and "".join(sys.argv[3:]) in name]
    print(f"1..{len(tests)}")
    for number, (name, test) in enumerate(tests, 1):
        with tempfile.TemporaryDirectory(prefix="stirry-") as folder:
            os.chdir(folder)
            os.environ.update(XDG_CONFIG_HOME=folder, LC_ALL="C.UTF-8", MALLOC_PERTURB_="0")
            try:
                test()
                print(f"ok {number} {name}")
            except Skip as reason:
                print(f"ok {number} {name} # SKIP {reason}")
            except Exception:
                print(re.sub("(?m)^", "# ", traceback.format_exc().rstrip()))
                print(f"not ok {number} {name}")


main()
