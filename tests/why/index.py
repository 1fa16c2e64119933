"""A package index on this machine, from which the real installers get a backend and a few small releases."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution

from tests.audit.support import wheel_files, write_zip

# Only the later `gadget` has `gadget.extra`, so an installer that goes back to the earlier one breaks an import.
RELEASES = {
    ("gadget", "1.0"): ["gadget/__init__.py"],
    ("gadget", "2.0"): ["gadget/__init__.py", "gadget/extra.py"],
    ("speedups", "1.0"): ["speedups.py"],
    ("bystander", "1.0"): ["bystander.py"],
}


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def _publish(folder, name, version, files):
    contents = wheel_files(name, files, version=version)
    (folder / name).mkdir(exist_ok=True)
    write_zip(folder / name / f"{name.replace('-', '_')}-{version}-py3-none-any.whl", contents)


@contextmanager
def package_index(folder):
    """Yields its URL. The listing of a folder is a valid page of a simple index."""
    for (name, version), paths in RELEASES.items():
        _publish(folder, name, version, dict.fromkeys(paths, ""))
    flit = distribution("flit-core")
    sources = {str(file): file.read_text(encoding="utf-8") for file in flit.files if file.suffix == ".py"}
    _publish(folder, "flit-core", flit.version, sources)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
