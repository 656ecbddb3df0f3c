/* The replies of InfluxDB 2's own API. */
#include "fuzz.h"

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"GET /metrics", "GET /api/v2/config",
                                             "RECREATE BUCKET WITH SHARD SECONDS 60", NULL};
    return fuzz_driver("influxdb2", statements, data, size);
}
