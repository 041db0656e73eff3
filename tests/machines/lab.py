"""`toolcourse lab` as a learner starts it, driven through JupyterLab's own web API."""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from urllib.request import ProxyHandler, Request, build_opener

import psutil
from jupyter_client.blocking.client import BlockingKernelClient

PATIENCE = 180  # seconds


class Lab:
    def __init__(self, runtime):
        (file,) = runtime.glob("jpserver-*.json")
        self.server = json.loads(file.read_text("utf-8"))
        self.runtime = runtime

    def api(self, path, body=None):
        request = Request(
            self.server["url"] + path,
            json.dumps(body).encode() if body else None,
            {"Authorization": f"token {self.server['token']}"},
        )
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE) as reply:
            return json.load(reply)

    def run_all(self, name, *more):
        """Open a notebook on the kernel that it asks for, run it and then `more`; get the text."""
        notebook = self.api(f"api/contents/{name}")["content"]
        kernel = {"name": notebook["metadata"]["kernelspec"]["name"]}
        session = self.api("api/sessions", {"path": name, "type": "notebook", "kernel": kernel})
        client = BlockingKernelClient()
        client.load_connection_file(str(self.runtime / f"kernel-{session['kernel']['id']}.json"))
        client.start_channels(hb=False)  # on a busy machine, a late heartbeat looks like death
        shown = []

        def note(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

        try:
            client.wait_for_ready(PATIENCE)
            for code in [
                *(c["source"] for c in notebook["cells"] if c["cell_type"] == "code"),
                *more,
            ]:
                reply = client.execute_interactive(code, output_hook=note, timeout=PATIENCE)
                assert reply["content"]["status"] == "ok", (code, reply["content"].get("evalue"))
        finally:
            client.stop_channels()
        return "".join(shown)


def _answering(runtime):
    """The server writes down its address some time before it listens there."""
    with suppress(ValueError, OSError):
        lab = Lab(runtime)
        lab.api("api/status")
        return lab
    return None


@contextmanager
def running_lab(command, home, env):
    """Run `command`, which ends in `lab` or `lab FOLDER`, with Jupyter's own files under `home`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        options = ["--no-browser", "--ip=127.0.0.1", f"--port={free.getsockname()[1]}"]
    own = {f"JUPYTER_{kind}_DIR": str(home / kind) for kind in ("RUNTIME", "CONFIG", "DATA")}
    log = home / "lab.log"
    with log.open("wb") as file:
        process = psutil.Popen(
            [*command, *options],
            cwd=home,
            env={**os.environ, **own, **env},
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=file,
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while (lab := _answering(home / "RUNTIME")) is None:
            assert process.poll() is None and time.monotonic() < deadline, log.read_bytes()
            time.sleep(0.2)
        yield lab
    finally:
        with suppress(psutil.NoSuchProcess):
            for started in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    started.kill()
        process.wait()
