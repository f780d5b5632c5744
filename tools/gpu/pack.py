"""Packs the kit: the compiled code that never sees LibTorch, its libraries, and a few headers."""

import hashlib
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD, ENVIRONMENT = ROOT / "build/cpu", ROOT / ".envs/cpu"
ARCHIVE = ROOT / "build/gpu-kit.tar.xz"
MOST_MIB = 50
NOT_NEEDED = "docs/", "tests/data/", "tests/fuzz/", "examples/demo/arena.gwm.pictures"

# tools/gpu/CMakeLists.txt compiles these folders.
SEE_LIBTORCH = "models", "training", "eval/timing"
HEADERS = "absl", "curl", "gmock", "gtest", "hwy", "nlohmann", "opencv4/opencv2"
# What serve, scan, train and bench use, on H.264 video and with the inspector `text` off. Any other
# library that these or the program name gets a stand-in, whose functions say so and exit.
NEEDED = re.compile(
    r"lib(absl_.*|address_sorting|avcodec|avformat|avutil|cares|civetweb.*|crypto|gcc_s|gmock|gpr"
    r"|grpc.*|gtest.*|hwy|icuuc|jpeg|opencv_(core|imgcodecs|imgproc)|png16|prometheus.*|protobuf"
    r"|re2|ssl|stdc\+\+|swresample|swscale|tcmalloc_minimal|turbojpeg|upb.*|utf8_.*"
    r"|x264|z)\.so"
)
# FFmpeg and OpenCV ask these, whichever codec they are to use. Their stand-ins answer with 0.
PROBED = re.compile(r"lib(aom|avif|OpenEXR|vpx|x265)\.so")
# The other machine has its own.
THEIRS = re.compile(r"lib(c10|torch.*|gomp|omp)\.so")
TRAP = b"\xcc"
STAND_IN = """#include <stdio.h>
#include <stdlib.h>
static void missing(void) { fputs("error: %s is not in the GPU kit\\n", stderr); _Exit(2); }
"""


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def binutil(name: str, *arguments: str | Path) -> str:
    return run(f"x86_64-conda-linux-gnu-{name}", *arguments)


def libraries_of(file: Path) -> list[str]:
    names = re.findall(r"Shared library: \[(.*)\]", binutil("readelf", "--dynamic", file))
    return [n for n in names if (ENVIRONMENT / "lib" / n).exists() and not THEIRS.match(n)]


def symbols(file: Path, which: str) -> list[tuple[str, str, str]]:
    """The kind, the name and the version of each."""
    listing = binutil("nm", "--dynamic", "--with-symbol-versions", which, file)
    return re.findall(r" (\w) ([^@\s]+)@*(\S*)", listing)


def write_stand_in(name: str, wanted: set[str], folder: Path) -> None:
    source = STAND_IN % name
    versions = defaultdict(list)
    defined = symbols(ENVIRONMENT / "lib" / name, "--defined-only")
    for symbol, (kind, version) in {s: (k, v) for k, s, v in defined if s in wanted}.items():
        if kind not in "TWi":
            source += f"char {symbol}[1024];\n"
        else:
            body = "return 0;" if PROBED.match(name) else "missing();"
            source += f"long {symbol}(void) {{ {body} }}\n"
        versions[version].append(symbol + ";")
    script = "".join(f"{v} {{ {' '.join(names)} }};" for v, names in versions.items() if v)
    with tempfile.TemporaryDirectory() as scratch:
        code, map_file = Path(scratch, "stand_in.c"), Path(scratch, "versions")
        code.write_text(source)
        map_file.write_text(script or "{ global: *; };")
        flags = f"-Wl,-soname,{name},--version-script,{map_file}"
        binutil("gcc", "-w", "-shared", "-fPIC", "-s", flags, code, "-o", folder / name)


def blank_ipp(original: Path, copy: Path) -> None:
    """Two thirds of it are Intel's own versions of its functions, which run.sh turns off."""
    section = re.search(r"\.text +PROGBITS +(\w+) (\w+)", binutil("readelf", "-SW", copy))
    assert section is not None
    offset = int(section[2], 16) - int(section[1], 16)
    image = bytearray(copy.read_bytes())
    listing = binutil("nm", "--print-size", original)
    for address, size in re.findall(r"(\w+) (\w+) [Tt] icv_(?:k0|l9|y8)_", listing):
        start, length = int(address, 16) + offset, int(size, 16)
        image[start : start + length] = TRAP * length
    copy.write_bytes(image)


def pack_libraries(folder: Path) -> None:
    folder.mkdir()
    program = BUILD / "bin/glitchwatch"
    wanted = {name for _, name, _ in symbols(program, "--undefined-only")}
    # The program has its own copy of a library's variables, so they do not count as undefined.
    wanted |= {name for _, name, _ in symbols(program, "--defined-only")}
    for_tests = (ENVIRONMENT / "lib" / f"lib{name}.so" for name in ("gmock", "gtest_main"))
    waiting = {*libraries_of(program), *(file.resolve().name for file in for_tests)}
    left_out = set()
    while waiting:
        name = waiting.pop()
        if not NEEDED.match(name):
            left_out.add(name)
        elif not (folder / name).exists():
            original = ENVIRONMENT / "lib" / name
            binutil("strip", original.resolve(), "-o", folder / name)
            if name.startswith("libopencv_imgproc"):
                blank_ipp(original, folder / name)
            wanted |= {name for _, name, _ in symbols(original, "--undefined-only")}
            waiting |= set(libraries_of(original))
    for name in left_out:
        write_stand_in(name, wanted, folder)


def pack_compiled_code(kit: Path) -> None:
    def copy(files: list[Path], folder: str) -> None:
        (kit / folder).mkdir()
        for file in files:
            if re.search(r" (at|c10|torch)::", binutil("nm", "--demangle", "--quiet", file)):
                sys.exit(f"error: {file} uses LibTorch, so the kit must compile its folder")
            binutil("strip", "--strip-unneeded", file, "-o", kit / folder / file.name)

    inputs = run("ninja", "-C", BUILD, "-t", "query", "bin/glitchwatch").split()
    archives = {Path(name) for name in inputs if name.endswith(".a")}
    copy([BUILD / file for file in archives if str(file.parent) not in SEE_LIBTORCH], "archives")
    copy([BUILD / name for name in inputs if name.endswith(".o")], "commands")


def checksums(files: list[Path]) -> str:
    """Of the sources that the compiled code came from, as sha256sum reads them."""
    lines = []
    for file in files:
        compiled_there = file.suffix != ".h" and str(file).startswith(SEE_LIBTORCH)
        if (
            file.suffix in (".cc", ".h", ".proto")
            and file.parts[0] != "tests"
            and not compiled_there
        ):
            lines.append(f"{hashlib.sha256((ROOT / file).read_bytes()).hexdigest()}  {file}\n")
    return "".join(lines)


def main() -> None:
    listed = run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    sources = [Path(name) for name in listed.split("\0") if (ROOT / name).is_file()]
    with tempfile.TemporaryDirectory() as scratch:
        kit = Path(scratch)
        for name in HEADERS:
            unused = shutil.ignore_patterns("contrib", "dnn*", "gapi*", "flann*", "opencl")
            folder = kit / "include" / Path(name).name
            shutil.copytree(ENVIRONMENT / "include" / name, folder, ignore=unused)
        pack_libraries(kit / "lib")
        pack_compiled_code(kit)
        (kit / "sources.sha256").write_text(checksums(sources))
        run(
            "tar",
            "-C",
            kit,
            "--sort=name",
            "-I",
            "xz --x86 --lzma2=preset=6 -T0",
            "-cf",
            ARCHIVE,
            ".",
        )
    alone = ARCHIVE.stat().st_size / 2**20
    needed = (file for file in sources if not str(file).startswith(NOT_NEEDED))
    together = alone + sum((ROOT / file).stat().st_size for file in needed) / 2**20
    print(f"{ARCHIVE} has {alone:.1f} MiB, and {together:.1f} MiB with the sources that it needs.")
    if together > MOST_MIB:
        sys.exit(f"error: that is over {MOST_MIB} MiB")


if __name__ == "__main__":
    main()
