"""Refuses a host that does not fit the plan: see tsbed.preflight."""

from typing import Any

from tsbed import estimate, preflight
from tsbed.action import Action
from tsbed.results import run


class ActionModule(Action):
    """Checks what its argument `what` names.

    host     with `variables`, `server`, `shards` and `capacity_bytes`; returns `clock_offset_us`
    hosts    with `servers`, `clients`, the clocks' `offsets_us` by host, and `most_seconds`
    storage  with the storage `mode`, before a benchmark
    """

    _supports_check_mode = True

    def perform(self, args: dict[str, Any]) -> dict[str, Any]:
        """Fail with the cause and the remedy."""
        name = self.variables["inventory_hostname"]
        host = self.variables["ansible_facts"]["tsbed_host"]
        if args["what"] == "hosts":
            hostvars = self.variables["hostvars"]
            facts = {h: hostvars[h]["ansible_facts"]["tsbed_host"] for h in args["offsets_us"]}
            for group in (args["servers"], args["clients"]):
                preflight.check_distinct({h: facts[h] for h in group})
            preflight.check_clocks(args["offsets_us"], float(args["most_seconds"]))
            return {}
        if args["what"] == "storage":
            preflight.check_storage(name, host, args["mode"])
            return {}
        preflight.check_host(name, host, server=args["server"])
        if args["server"]:
            wish = run.request(args["variables"])
            unmounted = 0 if host["storage"]["is_mount"] else args["capacity_bytes"]
            estimate.check_disk(
                wish.plan,
                name,
                host,
                keep_data=wish.keep_data,
                unmounted_bytes=unmounted,
                shards=args["shards"],
            )
        return {"clock_offset_us": self.clock_offset_us(host["boot_id"])}
