/* The driver table: a new driver adds its name here. */
#include "driver.h"

#include <string.h>

#define DRIVERS(X)                                                                                 \
    X(clickhouse)                                                                                  \
    X(influxdb) X(influxdb2) X(postgresql) X(iotdb) X(mariadb) X(mongodb)

/* Weak, since a build holds only the drivers that it was asked for; the others are NULL. */
#define DECLARE(name) extern const struct driver name##_driver __attribute__((weak));
#define ENTRY(name) &name##_driver,

DRIVERS(DECLARE)

const struct driver *driver_find(const char *name)
{
    const struct driver *const table[] = {DRIVERS(ENTRY)};
    for (size_t i = 0; i < sizeof table / sizeof(void *); i++) {
        if (table[i] && strcmp(table[i]->name, name) == 0) {
            return table[i];
        }
    }
    return NULL;
}
