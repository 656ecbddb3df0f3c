/* The driver table: a new driver adds its name here. */
#include "driver.h"

#include <string.h>

#define DRIVERS(X) X(clickhouse) X(influxdb) X(influxdb2) X(postgresql)

#define DECLARE(name) extern const struct driver name##_driver;
#define ENTRY(name) &name##_driver,

DRIVERS(DECLARE)

const struct driver *driver_find(const char *name)
{
    static const struct driver *const table[] = {DRIVERS(ENTRY) NULL};
    const struct driver *const *driver = table;
    while (*driver && strcmp((*driver)->name, name) != 0) {
        driver++;
    }
    return *driver;
}
