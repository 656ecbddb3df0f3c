"""Where the playbooks, workloads and C sources are: in a checkout, or inside the wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
TREE = PACKAGE / "tree" if (PACKAGE / "tree").is_dir() else PACKAGE.parents[1]
WORKLOADS = TREE / "workloads"
TEMPLATES = TREE / "templates"
TSBENCH = TREE / "tools" / "tsbench"
