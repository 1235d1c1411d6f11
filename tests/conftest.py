import gc
import os
import sys
from contextlib import ExitStack, closing
from functools import cache

import numpy as np
import pytest
from hypothesis import settings

# Hold Mesa to what the game asks for, so that anything newer fails here first.
os.environ["MESA_GL_VERSION_OVERRIDE"] = "3.3FC"
os.environ["MESA_GLSL_VERSION_OVERRIDE"] = "330"
# Without this, Mesa is as strict about framebuffers as the oldest drivers are.
os.environ["MESA_EXTENSION_OVERRIDE"] = "-GL_ARB_ES2_compatibility"
os.environ["LIBGL_ALWAYS_SOFTWARE"] = "1"
# For the games that tests start; pyproject.toml does the same for the tests themselves.
os.environ["PYTHONWARNINGS"] = "error::DeprecationWarning"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_xdist_setupnodes():
    """Compile the kernels once, before every worker would."""
    from planetcraft.scene.compilers import Compilers
    from planetcraft.scene.warm_up import JOBS

    with closing(Compilers(list(JOBS))) as compilers:
        compilers.wait()


def pytest_collection_finish():
    """Spare the garbage collector all that has been imported."""
    gc.freeze()


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "player's homé"
    monkeypatch.setenv("PLANETCRAFT_HOME", str(folder))
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture(autouse=True)
def no_gl_error():
    yield
    photo = sys.modules.get("planetcraft.scene.photo")
    if photo and photo.headless_renderer.cache_info().currsize:
        with photo.headless_renderer().gl as gl:
            assert gl.error == "GL_NO_ERROR"


@pytest.fixture(params=["local", "remote"])
def each_audience(request, monkeypatch):
    """Runs a test again with animals taking the longer steps that they do on a server."""
    from planetcraft.game.entities import animals

    if request.param == "remote":
        steps = animals._TICKS_A_REMOTE_MOVE
        monkeypatch.setattr(animals.AnimalSystem, "_ticks_a_move", lambda _: steps)


@pytest.fixture(params=["software", "gpu"])
def each_profile(request, monkeypatch):
    """Runs a test as this machine draws, and again with the very renderer that a GPU gets."""
    from planetcraft.scene.photo import headless_renderer

    if request.param == "gpu":
        monkeypatch.setattr(headless_renderer(), "renderer", _gpu_renderer())


@cache
def _gpu_renderer():
    from planetcraft.render.device import GPU
    from planetcraft.render.factory import make_renderer
    from planetcraft.scene.photo import headless_renderer

    with headless_renderer().gl as gl:
        return make_renderer(gl, GPU)


@pytest.fixture
def party(monkeypatch, tmp_path):
    """Call it for a server to join, with 300 ms of round trip and jitter."""
    from network import Party

    with ExitStack() as stack:
        yield lambda *site, **label: stack.enter_context(
            closing(Party(monkeypatch, tmp_path, *site, **label))
        )
