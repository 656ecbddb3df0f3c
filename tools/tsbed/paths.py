"""Where the playbooks, workloads and C sources are: in a checkout, or inside the wheel."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
TREE = PACKAGE / "tree" if (PACKAGE / "tree").is_dir() else PACKAGE.parents[1]
WORKLOADS = TREE / "workloads"
ROLES = TREE / "roles"
TEMPLATES = TREE / "templates"
TSBENCH = TREE / "tools" / "tsbench"


def source_digest(folder: str | Path = TSBENCH) -> str:
    """Return a short name for the present state of tsbench's sources."""
    digest = hashlib.sha256()
    for path in sorted([Path(folder, "Makefile"), *Path(folder, "src").rglob("*")]):
        if path.is_file():
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
