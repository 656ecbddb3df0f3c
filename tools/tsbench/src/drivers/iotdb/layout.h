/* Sensor S is the series root.DATABASE.dD.sS, where D is its device. */
#ifndef TSBENCH_IOTDB_LAYOUT_H
#define TSBENCH_IOTDB_LAYOUT_H

#include "driver.h"

/* The dataset's own devices, or else those of the role's schema. */
static inline int64_t iotdb_device_sensors(const struct target *target)
{
    const int64_t ours = json_integer_value(json_object_get(target->options, "device_sensors"));
    if (target->device_sensors > 0) {
        return target->device_sensors;
    }
    return ours > 0 ? ours : 1;
}

#endif
