/* IoTDB's page of metrics, with its HTTP head. */
#include "fuzz.h"

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"METRICS queue", NULL};
    /* Any other call needs the login. */
    return size && data[0] == '0' && fuzz_logged_in("iotdb", statements, data, size);
}
