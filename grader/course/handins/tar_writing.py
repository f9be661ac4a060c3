"""Makes a tar archive, for an LMS that returns feedback under the name of the student's file."""

import io
from importlib import import_module


def tar_named(name: str, files: dict[str, bytes]) -> bytes:
    """Compressed as the name says. The same files always give the same bytes."""
    import tarfile  # slow, and seldom needed

    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for path, content in files.items():
            member = tarfile.TarInfo(path)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    data, name = out.getvalue(), name.lower()
    if name.endswith("gz"):
        return bytes(import_module("gzip").compress(data, mtime=0))
    if name.endswith(("bz", "bz2", "xz")):
        return bytes(import_module("lzma" if name.endswith("xz") else "bz2").compress(data))
    return data
