"""`.ci/run` must not pass with tests skipped for lack of a tool that it installs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import QUICK
from tests.support.trees import clean_environment, write

SKIPS = {
    "by a mark": "@pytest.mark.skipif(True, reason='needs CMake on PATH')\ndef test_it(): ...",
    "while it runs": "def test_it(): pytest.skip('needs CMake on PATH')",
    "as a whole file": "pytest.skip('needs CMake on PATH', allow_module_level=True)",
}


def run_pytest(root, test, tools):
    write(root, {"test_skipped.py": f"import pytest\n{test}\n", "test_other.py": "def test_other(): ...\n"})
    write(root, {Path(folder, f"test_{name}.py"): "" for folder, names in QUICK.items() for name in names})
    shutil.copy(Path(__file__).with_name("conftest.py"), root)
    environment = clean_environment(NSLINT_TEST_TOOLS=tools, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    command = [sys.executable, "-m", "pytest", "test_skipped.py", "test_other.py"]
    return subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("how", SKIPS)
def test_a_skip_for_a_required_tool_fails_the_run(tmp_path, how):
    done = run_pytest(tmp_path, SKIPS[how], tools="cargo,cmake")
    assert done.returncode != 0
    assert "needs CMake on PATH. NSLINT_TEST_TOOLS says" in done.stdout


@pytest.mark.parametrize("tools", ["", "cargo,make"])
def test_any_other_skip_passes(tmp_path, tools):
    done = run_pytest(tmp_path, SKIPS["by a mark"], tools)
    assert done.returncode == 0
    assert "1 passed, 1 skipped" in done.stdout
