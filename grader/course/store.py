"""The output folder's memory: every submission, result, page and suite that it has ever held.

All else in the folder is written from this, so a run can stop anywhere and carry on.
"""

import json
import re
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timezone
from itertools import count
from pathlib import Path
from typing import Any

from grader.course.handins.submission import Submission
from grader.errors import Fault
from grader.records.results import Result

FILE = "store.sqlite"
_FORMAT = 1
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE students (student BLOB PRIMARY KEY, report TEXT, submission TEXT);
    CREATE TABLE files (digest TEXT, name BLOB, content BLOB, PRIMARY KEY (digest, name));
    CREATE TABLE suites (exercise TEXT, seed TEXT, suite BLOB, PRIMARY KEY (exercise, seed));
    CREATE TABLE versions (
        id INTEGER PRIMARY KEY, student BLOB, run INTEGER, time TEXT, cause TEXT, score,
        inputs TEXT, memory TEXT, brief TEXT, graded BLOB, result BLOB, page BLOB
    );
    CREATE INDEX versions_of ON versions (student, id);
    PRAGMA user_version = {_FORMAT};
    COMMIT;
"""
_LATEST = "id IN (SELECT max(id) FROM versions GROUP BY student)"
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Version:
    """One student's result at one time. The blobs are compressed."""

    student: str
    cause: str
    score: float | None
    inputs: dict[str, Any]
    memory: dict[str, Any]
    brief: str
    graded: bytes  # the result before any person's judgement
    result: bytes
    page: bytes


def pack(content: bytes) -> bytes:
    return zlib.compress(content, 1)


def _key(text: str) -> bytes:
    """File names can hold what SQLite's text cannot."""
    return text.encode("utf-8", "surrogatepass")


def _text(key: bytes) -> str:
    return key.decode("utf-8", "surrogatepass")


class Store:
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE
        self.db = sqlite3.connect(self.path, timeout=2)
        try:
            # The lock keeps a second run out, and lets the log work on a network drive.
            self.db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; "
                "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE; COMMIT"
            )
        except sqlite3.DatabaseError as error:
            if "locked" in str(error):
                raise Fault(f"Another run is using {folder}. Wait for it to end.") from None
            raise
        found = self._one("PRAGMA user_version")
        if found > _FORMAT:
            raise Fault(f"A newer labgrader wrote {folder}. Upgrade to open it.")
        if not found:
            self.db.executescript(_SCHEMA)
        self.run: int = self.note("finished runs", 0) + 1

    def close(self) -> None:
        self.db.close()

    def note(self, name: str, default: Any) -> Any:
        value = self._one("SELECT value FROM notes WHERE name = ?", name)
        return default if value is None else json.loads(value)

    def set_note(self, name: str, value: object) -> None:
        with self.db:
            self.db.execute("REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))

    def submissions(self) -> dict[str, Submission]:
        """Without their files."""
        rows = self.db.execute("SELECT submission FROM students")
        return {each.student: each for (text,) in rows for each in [Submission(**json.loads(text))]}

    def reports(self) -> dict[str, str]:
        return {
            _text(s): path for s, path in self.db.execute("SELECT student, report FROM students")
        }

    def save_submissions(self, submissions: Iterable[Submission]) -> None:
        reports = self.reports()
        taken = {report.casefold() for report in reports.values()}
        with self.db:
            for submission in submissions:
                report = reports.get(submission.student) or _new_report(submission.student, taken)
                record = json.dumps({k: v for k, v in vars(submission).items() if k != "files"})
                row = (_key(submission.student), report, record)
                self.db.execute("REPLACE INTO students VALUES (?, ?, ?)", row)
                files = ((submission.digest, _key(n), data) for n, data in submission.files.items())
                self.db.executemany("INSERT OR IGNORE INTO files VALUES (?, ?, ?)", files)

    def files(self, digest: str) -> dict[str, bytes]:
        rows = self.db.execute("SELECT name, content FROM files WHERE digest = ?", [digest])
        return {_text(name): content for name, content in rows}

    def has_suite(self, exercise: str, seed: int) -> bool:
        return bool(
            self._one("SELECT 1 FROM suites WHERE exercise=? AND seed=?", exercise, str(seed))
        )

    def suite(self, exercise: str, seed: int) -> bytes:
        query = "SELECT suite FROM suites WHERE exercise=? AND seed=?"
        return zlib.decompress(self._one(query, exercise, str(seed)))

    def save_suite(self, exercise: str, seed: int, suite: bytes) -> None:
        with self.db:
            self.db.execute(
                "INSERT INTO suites VALUES (?, ?, ?)", (exercise, str(seed), pack(suite))
            )

    def save(self, version: Version) -> None:
        now = datetime.now(timezone.utc).isoformat(timespec="seconds")
        row = (
            *(_key(version.student), self.run, now, version.cause, version.score),
            *(json.dumps(version.inputs), json.dumps(version.memory), version.brief),
            *(version.graded, version.result, version.page),
        )
        with self.db:
            self.db.execute("INSERT INTO versions VALUES (NULL, ?,?,?,?,?,?,?,?,?,?,?)", row)

    def latest_inputs(self) -> dict[str, tuple[dict[str, Any], dict[str, Any]]]:
        """For each student, what the last result was made from, and the rulings' memory."""
        rows = self.db.execute(f"SELECT student, inputs, memory FROM versions WHERE {_LATEST}")
        return {_text(s): (json.loads(inputs), json.loads(memory)) for s, inputs, memory in rows}

    def briefs(self) -> list[Result]:
        rows = self.db.execute(f"SELECT brief FROM versions WHERE {_LATEST}")
        return sorted((json.loads(text) for (text,) in rows), key=_by_name)

    def latest(self, column: str, student: str) -> bytes:
        """`column` is "graded", "result" or "page"."""
        query = f"SELECT {column} FROM versions WHERE student = ? ORDER BY id DESC LIMIT 1"
        return zlib.decompress(self._one(query, _key(student)))

    def changes(self) -> Iterator[tuple[str, float | None, float | None, str]]:
        """Since the last run that finished: student, old score, new score and cause."""
        query = """
            SELECT student, (SELECT score FROM versions AS old WHERE old.student = new.student
                             AND old.run < new.run ORDER BY id DESC LIMIT 1), score, cause
            FROM versions AS new WHERE run = ? ORDER BY student, id
        """
        latest = {row[0]: row for row in self.db.execute(query, [self.run])}
        return ((_text(student), old, new, cause) for student, old, new, cause in latest.values())

    def history(self, student: str) -> Iterator[tuple[str, str, dict[str, Any], bytes, bytes]]:
        """Oldest first: time, cause, inputs, result and page."""
        query = (
            "SELECT time, cause, inputs, result, page FROM versions WHERE student = ? ORDER BY id"
        )
        for time, cause, inputs, result, page in self.db.execute(query, [_key(student)]):
            yield time, cause, json.loads(inputs), zlib.decompress(result), zlib.decompress(page)

    def _one(self, query: str, *values: object) -> Any:
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else None


def _by_name(result: Result) -> tuple[str, str]:
    return (result["name"] or result["student"]).casefold(), result["student"]


def _new_report(student: str, taken: set[str]) -> str:
    """A name that is safe on every system, and that differs from the others in more than case."""
    stem = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", student))[:50].lstrip(".-")
    stem = f"_{stem}" if not stem or _RESERVED_ON_WINDOWS.match(stem) else stem
    names = (f"reports/{stem}{f'~{n}' * (n > 1)}.html" for n in count(1))
    report = next(name for name in names if name.casefold() not in taken)
    taken.add(report.casefold())
    return report
