import os
import subprocess
import sys

import pytest
from machines.conditions import FOLDER, Watch, decoy_kernel, neutral, proxy
from machines.lab import running_lab

pytestmark = pytest.mark.slow


def test_lab_beats_a_decoy_kernel_and_stays_offline(home, closed_port):
    watch = Watch(home, closed_port.number)
    env = {
        **neutral(),
        **watch.env,
        **decoy_kernel(home / "decoy"),
        **proxy("ALL_PROXY", f"socks://{closed_port.address}"),
    }
    listing = [sys.executable, "-m", "jupyter_client.kernelspecapp", "list", "--json"]
    assert b"Decoy" in subprocess.check_output(listing, env={**os.environ, **env})

    with running_lab([sys.executable, "-m", "toolcourse", "lab", FOLDER], home, env) as lab:
        shown = lab.run_all("00_start_here.ipynb", "import sys; print(sys.executable)")
        assert lab.api("lab/api/extensions")  # the page asks for this as it opens
    assert "the offline mock" in shown
    assert shown.endswith(sys.executable + "\n")
    assert (home / FOLDER / "00_start_here.ipynb").is_file()
    assert watch.seen() == []
    assert b"Traceback" not in (home / "lab.log").read_bytes()
