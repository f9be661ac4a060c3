"""What the kit and the Gradescope zip are both made with."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parents[2]


def shipped(name: str, **blanks: str) -> bytes:
    """A file from shipped/, with each @BLANK@ filled in."""
    text = (Path(__file__).with_name("shipped") / f"{name}.txt").read_text("utf-8")
    for blank, value in blanks.items():
        text = text.replace(f"@{blank.upper()}@", value)
    return text.encode()


def package_files(package: Path, patterns: Iterable[str]) -> dict[str, bytes]:
    found = (path for pattern in patterns for path in sorted(package.glob(pattern)))
    return {
        path.relative_to(package.parent).as_posix(): path.read_bytes()
        for path in found
        if path.is_file() and path.suffix != ".pyc"
    }


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes. Scripts can be run once unzipped."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return out.getvalue()
