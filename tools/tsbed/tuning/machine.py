"""What a rule set is asked about."""

from dataclasses import dataclass
from typing import Literal

DbType = Literal["web", "oltp", "dw", "mixed", "desktop"]
Storage = Literal["hdd", "ssd", "san", "nvme"]
DbSize = Literal["less_ram", "mid_ram", "greater_ram"]
Settings = dict[str, str]

MB = 1024
GB = 1024 * MB


@dataclass(frozen=True)
class Machine:
    """A server's hardware and use. MB and GB above are in kB, the unit of the arithmetic."""

    memory_mb: int
    cpus: int
    pg_version: int
    db_type: DbType = "mixed"
    storage: Storage = "ssd"
    connections: int | None = None
    db_size: DbSize = "mid_ram"
