"""Sizes past which input is refused. docs/limits.md lists them for users."""

MAX_FILE_BYTES = 4 * 1024 * 1024  # of a file that nslint has to parse
MAX_FOLDER_DEPTH = 100
MAX_LINKED_FILES = 500_000  # that links to folders add to a tree
MAX_WALKED_FILES = 200_000  # below one folder that an editable install points at
MAX_WAYS_TO_FOLDER = 100  # through links, in an installed environment
MAX_NESTED_LINKS = 1_000  # that one link to a folder leads on to
MAX_GIT_SECONDS = 60  # that one git command may take
MAX_LIST_BYTES = 64 * 1024 * 1024  # of a list of installed files: RECORD, or its like in conda-meta
MAX_ARCHIVE_BYTES = 2 * 1024**3  # of a wheel or an sdist, packed or unpacked
MAX_ARCHIVE_MEMBERS = 100_000
MAX_SEARCH_STEPS = 5_000_000  # plans considered and installs simulated, in one search
MAX_ENVIRONMENT_STEPS = 200_000  # installs, summed over the declared environments that one check simulates
MAX_BUILD_FILE_STEPS = 500_000  # values worked out in following one project's meson.build files
MAX_BUILD_FILE_VALUE = 10_000  # characters in one value of meson.build or CMakeLists.txt; a longer one is unknown
MAX_SETUP_STEPS = 200_000  # spent on working out one setup.py
MAX_SETUP_VALUE_SIZE = 1_000_000  # of one value in a setup.py: a character counts 1, an item 10
MAX_SETUP_DEPTH = 100  # of a setup.py's expressions, blocks and calls within one another
MAX_SETUP_NAME_LENGTH = 1_000  # of a package name or a pattern that setuptools is given
MAX_MANIFEST_WORDS = 10_000  # in a MANIFEST.in
