import os
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def open_folder():
    """Open to every user, so that only confinement keeps a worker out."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o777)
        yield Path(name)
