"""What pip calls to build fragsim (PEP 517). It needs only make, so nothing is downloaded."""
from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = re.findall(r'FRAGSIM_VERSION "(.*)"', (ROOT / "base/version.h").read_text())[0]
NAME = f"fragsim-{VERSION}"
# The library is loaded by ctypes, so one wheel serves every Python on the platform.
TAG = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())

METADATA = f"""\
Metadata-Version: 2.1
Name: fragsim
Version: {VERSION}
Summary: A simulator of batch queues whose jobs get extra nodes
Requires-Python: >=3.9
Provides-Extra: pandas
Requires-Dist: pandas; extra == "pandas"
Provides-Extra: gym
Requires-Dist: gymnasium; extra == "gym"
"""
WHEEL = f"Wheel-Version: 1.0\nGenerator: fragsim\nRoot-Is-Purelib: false\nTag: {TAG}\n"


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: object = None) -> str:
    wheel = f"{NAME}-{TAG}.whl"
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["make", f"-j{len(os.sched_getaffinity(0))}", f"BUILD={build}",
                        f"CFLAGS={os.environ.get('CFLAGS', '-O2')}", "python", f"{build}/fragsim"],
                       cwd=ROOT, check=True)
        pack(Path(build), Path(wheel_directory, wheel))
    return wheel


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """The last commit, as `make dist` packs it."""
    archive = Path(sdist_directory, f"{NAME}.tar.gz").resolve()
    subprocess.run(["git", "archive", f"--prefix={NAME}/", f"--output={archive}",
                    f"--add-virtual-file={NAME}/PKG-INFO:{METADATA}", "HEAD"], cwd=ROOT, check=True)
    return archive.name


def contents(build: Path) -> dict[str, Path]:
    """By their names in the wheel: the package, and what a plug-in and the examples need."""
    files = {f"{NAME}.data/scripts/fragsim": build / "fragsim",
             f"{NAME}.dist-info/LICENSE": ROOT / "LICENSE"}
    for place, folder in (("fragsim", build / "python/fragsim"),
                          (f"{NAME}.data/data/include", ROOT / "include"),
                          (f"{NAME}.data/data/share/fragsim/examples", ROOT / "examples")):
        files.update((f"{place}/{file.relative_to(folder)}", file) for file in folder.rglob("*")
                     if file.is_file() and file.suffix != ".pyc")
    return files


def pack(build: Path, path: Path) -> None:
    record = []
    with zipfile.ZipFile(path, "w") as wheel:
        def add(name: str, data: bytes, is_program: bool = False) -> None:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if is_program else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            record.append(f"{name},sha256={digest},{len(data)}\n")

        for name, file in sorted(contents(build).items()):
            add(name, file.read_bytes(), os.access(file, os.X_OK))
        add(f"{NAME}.dist-info/METADATA", METADATA.encode())
        add(f"{NAME}.dist-info/WHEEL", WHEEL.encode())
        add(f"{NAME}.dist-info/RECORD", "".join([*record, f"{NAME}.dist-info/RECORD,,\n"]).encode())
