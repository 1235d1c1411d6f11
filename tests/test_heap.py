import platform
import subprocess
import sys

import pytest

_SCRIPT = """
import sys, numpy as np, psutil
from planetcraft.desktop.heap import return_large_blocks
np.ones(20 << 20, np.uint8)
if sys.argv[1] == "tuned":
    return_large_blocks()
before = psutil.Process().memory_info().rss
meshes = [np.ones(1 << 20, np.uint8) for _ in range(64)]
del meshes[:-1]
print((psutil.Process().memory_info().rss - before) >> 20)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is tuned")
def test_freed_meshes_go_back_to_the_system_though_a_later_one_is_kept():
    def megabytes_kept(mode):
        return int(subprocess.check_output([sys.executable, "-c", _SCRIPT, mode]))

    assert megabytes_kept("tuned") < 8 < 48 < megabytes_kept("plain")
