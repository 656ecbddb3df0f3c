import base64
import urllib.request
from pathlib import Path

from tsbed_dev.harness import START_US


def damage(tsbench, target, removed, added):
    delete = "DELETE FROM sensor_data WHERE sensor_id = '{}' AND time <= {}u"
    tsbench.execute(target, *(delete.format(sensor, START_US) for sensor in removed))
    # It keeps one value per series and time, so a twin needs a series of its own.
    twin = "" if removed else ",twin=1"
    lines = "".join(f"sensor_data,sensor_id={s}{twin} value={v} {t}\n" for t, s, v in added)
    login = f"{target['user']}:{Path(target['password_file']).read_text()}"
    url = f"http://{target['host']}:{target['port']}/write?precision=u&db={target['database']}"
    headers = {"Authorization": f"Basic {base64.b64encode(login.encode()).decode()}"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(urllib.request.Request(url, lines.encode(), headers)).close()
