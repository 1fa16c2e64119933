"""Which outside distribution an import name comes from. Only its name can tell, since its wheel is out of sight."""

from __future__ import annotations

from functools import lru_cache

from nslint.model.names import lineage, normalise

# Widely used distributions whose import name cannot be told from their own.
_USUAL_DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "bson": "pymongo",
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
# What a distribution's name may have before and after the import name.
_PREFIXES = ("", "py", "python-")
_FLAVOURS = ("", "-binary", "-headless", "-python", "-py")


def usual_distribution(module: str) -> str | None:
    return next(filter(None, map(_USUAL_DISTRIBUTIONS.get, lineage(module))), None)


def usual_import_name(distribution: str) -> str | None:
    wanted = normalise(distribution)
    return next((top for top, name in _USUAL_DISTRIBUTIONS.items() if normalise(name) == wanted), None)


@lru_cache(maxsize=4096)  # siblings import the same outside modules
def names_that_may_provide(module: str) -> frozenset[str]:
    """Normalised: `pyyaml` for `yaml`, `psycopg2-binary` for `psycopg2.sql`, `azure-core` for `azure.core.pipeline`."""
    parts = module.split(".")
    stems = [normalise("-".join(parts[:end])) for end in range(1, len(parts) + 1)]
    stems += [normalise(name) for name in [usual_distribution(module)] if name]
    return frozenset([start + stem + end for stem in stems for start in _PREFIXES for end in _FLAVOURS])
