"""Prints plant.csv: two hours of a made-up boiler house, as a historian would export them."""

import math
import random
from datetime import UTC, datetime, timedelta

START = datetime(2024, 3, 4, 6, tzinfo=UTC)
STEP_S = 10
SPAN_S = 2 * 3600


def main() -> None:
    """Print smooth, noisy, stepped and counting signals, with one outage."""
    noise = random.Random(1)  # noqa: S311
    level, energy = 62.0, 18_250.0
    print("time,boiler.temp_c,boiler.setpoint_c,boiler.bar,pump.on,pump.m3h,tank.pct,meter.kwh")
    for second in range(0, SPAN_S, STEP_S):
        setpoint = 80 if second < 4200 else 85
        pumping = second % 1500 < 1000
        flow = noise.gauss(12.4, 0.15) if pumping else 0
        level += (8.2 - flow) * 0.02
        energy += 0.11 if pumping else 0.02
        temperature = setpoint + 1.5 * math.sin(second / 140) + noise.gauss(0, 0.05)
        pressure = "" if 3000 <= second < 3300 else f"{noise.gauss(temperature / 32, 0.01):.2f}"
        print(
            f"{START + timedelta(seconds=second):%Y-%m-%dT%H:%M:%SZ},{temperature:.1f},{setpoint},"
            f"{pressure},{pumping:d},{flow:.2f},{level:.1f},{energy:.1f}"
        )


if __name__ == "__main__":
    main()
