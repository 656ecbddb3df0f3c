/* InfluxDB's answers to InfluxQL. */
#include "fuzz.h"

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"SHOW STATS", NULL};
    return fuzz_driver("influxdb", statements, data, size);
}
