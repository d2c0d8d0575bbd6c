"""The software that made a result."""

import json
import platform
import re
import subprocess
from importlib.metadata import distribution, requires, version
from pathlib import Path


def package_versions() -> dict[str, str]:
    needed = [line for line in requires("superspecies") or [] if ";" not in line]
    names = ["superspecies", *(re.split(r"[^\w.-]", line)[0] for line in needed)]
    return {"Python": platform.python_version()} | {name: version(name) for name in names}


def git_commit(source: Path = Path(__file__)) -> str | None:
    """The commit of the checkout that tracks `source`, or that the package was installed from."""

    def git(*words: str) -> str:
        command = ["git", "--no-optional-locks", "-C", str(source.parent), *words]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    try:
        # An installed copy may lie, untracked, inside a repository that has nothing to do with it.
        git("ls-files", "--error-unmatch", source.name)
        changed = git("status", "--porcelain", "--untracked-files=no")
        return git("rev-parse", "HEAD") + (", with uncommitted changes" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        origin = json.loads(distribution("superspecies").read_text("direct_url.json") or "{}")
        return origin.get("vcs_info", {}).get("commit_id")
