import json

from tsbed_dev.harness import START_US


def damage(tsbench, target, removed, added):
    gone = {"q": {"time": START_US, "sensor_id": {"$in": removed}}, "limit": 0}
    commands = [{"delete": "sensor_data", "deletes": [gone]}]
    commands += [
        {"insert": "sensor_data", "documents": [{"time": t, "sensor_id": s, "value": float(v)}]}
        for t, s, v in added
    ]
    tsbench.execute(target, *map(json.dumps, commands))
