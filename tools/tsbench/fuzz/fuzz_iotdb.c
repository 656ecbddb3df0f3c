/* IoTDB's Thrift replies, from the login on. */
#include "fuzz.h"

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"SHOW VARIABLES", NULL};
    return fuzz_driver("iotdb", statements, data, size);
}
