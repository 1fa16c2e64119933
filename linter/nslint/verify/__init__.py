"""Hold nslint's predictions against real builds and installs. The only part that runs a repository's code."""
