"""The zips in which feedback goes back to an LMS."""

import io
import zipfile
from collections.abc import Iterable
from typing import NamedTuple

from grader.course.handins.limits import OUR_FEEDBACK


class ZipMember(NamedTuple):
    path: str
    content: bytes


def feedback_zip(members: Iterable[ZipMember]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.comment = OUR_FEEDBACK
        for path, content in members:
            info = zipfile.ZipInfo(path)  # undated, so that equal results give an equal file
            info.external_attr = 0o644 << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return out.getvalue()
