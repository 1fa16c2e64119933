"""The siblings' releases, read from git, and what fails in the combinations that the requirements allow."""
