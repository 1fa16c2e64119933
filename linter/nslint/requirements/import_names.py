"""Which outside distribution an import name comes from. Only its name can tell, since its wheel is out of sight."""

from __future__ import annotations

from nslint.model.names import is_at_or_below, normalise

# Widely used distributions whose import name cannot be told from their own.
_USUAL_DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "PyMuPDF",
    "git": "GitPython",
    "google.protobuf": "protobuf",
    "google.rpc": "googleapis-common-protos",
    "googleapiclient": "google-api-python-client",
    "grpc": "grpcio",
    "jwt": "PyJWT",
    "MySQLdb": "mysqlclient",
    "OpenSSL": "pyOpenSSL",
    "PIL": "Pillow",
    "pptx": "python-pptx",
    "rest_framework": "djangorestframework",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
    "zmq": "pyzmq",
}
_FLAVOURS = ("-binary", "-headless", "-python", "-py")  # endings that are no part of the import name


def usual_distribution(module: str) -> str | None:
    return next((name for top, name in _USUAL_DISTRIBUTIONS.items() if is_at_or_below(module, top)), None)


def usual_import_name(distribution: str) -> str | None:
    wanted = normalise(distribution)
    return next((top for top, name in _USUAL_DISTRIBUTIONS.items() if normalise(name) == wanted), None)


def names_that_may_provide(module: str) -> set[str]:
    """Normalised: `pyyaml` for `yaml`, `psycopg2-binary` for `psycopg2.sql`, `azure-core` for `azure.core.pipeline`."""
    parts = module.split(".")
    stems = [normalise("-".join(parts[:end])) for end in range(1, len(parts) + 1)]
    stems += [normalise(name) for name in [usual_distribution(module)] if name]
    return {start + stem + end for stem in stems for start in ("", "py", "python-") for end in ("", *_FLAVOURS)}
