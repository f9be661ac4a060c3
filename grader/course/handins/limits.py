"""How much one submission may hold. Every limit is far above real use."""

MB = 1 << 20

MODULE_BYTES = 2 * MB
NOTEBOOK_BYTES = 30 * MB  # saved plots make notebooks large
DATA_BYTES = 1 * MB
KEPT_BYTES = 10 * MB
ARCHIVE_BYTES = 100 * MB
READ_BYTES = 200 * MB
ENTRIES = 5_000
ARCHIVE_ENTRIES = 100_000
FOLDER_DEPTH = 20
ARCHIVE_DEPTH = 3
SOURCE_GROWTH = 20  # how many times its own size a tar that is given as a source may unpack to


# The comment on each feedback zip, by which it is told from a download.
OUR_FEEDBACK = b"labgrader feedback"


class RefusedFile(Exception):
    """Why a file was refused, as a sentence. It costs one submission, never the run."""


class OversizedSubmission(Exception):
    """The submission as a whole is past a limit, so none of it is graded."""


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise RefusedFile(f"{name} is larger than the limit of {limit // MB} MB.")
