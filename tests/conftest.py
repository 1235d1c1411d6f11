import os

import numpy as np
import pytest
from hypothesis import settings

# Hold Mesa to what the game asks for, so that anything newer fails here first.
os.environ["MESA_GL_VERSION_OVERRIDE"] = "3.3FC"
os.environ["MESA_GLSL_VERSION_OVERRIDE"] = "330"
os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
# For the games that tests start; pyproject.toml does the same for the tests themselves.
os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_xdist_setupnodes():
    """Compile the kernels once, before every worker would."""
    from planetcraft.scene.warm_up import Compilers

    Compilers().wait()


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "player's homé"
    monkeypatch.setenv("PLANETCRAFT_HOME", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder
