import platform
import subprocess
import sys

import pytest

PAGES_OF_A_THIRD_ROUND = """
import resource
import numpy as np
import bellmanlab.solvers.run.solve

for _ in range(3):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    len([np.ones(1 << 17) for _ in range(8)])
print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other allocators have other rules")
def test_a_script_reuses_the_pages_of_arrays_that_it_has_freed():
    """The arrays take 2,048 pages."""
    assert int(subprocess.check_output([sys.executable, "-c", PAGES_OF_A_THIRD_ROUND])) < 100
