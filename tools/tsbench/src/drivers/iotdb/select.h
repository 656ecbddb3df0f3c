/*
 * A query in the language of IoTDB's tree model, whose answers have a column for each series. So a
 * row holds the values of several groups: value V of group G is the column `cN`, with N = G *
 * values
 * + V. A series that was never written has no column.
 */
#ifndef TSBENCH_IOTDB_SELECT_H
#define TSBENCH_IOTDB_SELECT_H

#include "driver.h"

/* Whether each sensor is a group. Otherwise there is only one. */
static inline bool iotdb_sensors_apart(const struct query *query)
{
    return !query->difference &&
           (query->per_sensor || !query->function_count || query->sensor_count == 1);
}

/* Replaces `out` by the statement. Fails for what the language cannot say. */
bool iotdb_render(const struct target *target, const struct query *query, struct buffer *out,
                  struct error *error);

#endif
