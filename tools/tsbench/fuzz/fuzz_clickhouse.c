/* ClickHouse's native replies, from the greeting on. */
#include "fuzz.h"

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"SELECT 1", NULL};
    return fuzz_driver("clickhouse", statements, data, size);
}
