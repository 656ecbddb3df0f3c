/* Renders a query as SQL over sensor_data(time, sensor_id, value). */
#ifndef TSBENCH_SQL_H
#define TSBENCH_SQL_H

#include "driver.h"

struct sql_dialect {
    const char *functions[FUNCTION_KINDS];
    /* What stands between a function's name and a condition, to aggregate only matching rows. */
    const char *aggregate_if;
    const char *after_if; /* what follows the condition, if anything */
    void (*time)(struct buffer *out, const struct target *target, int64_t time_us);
    void (*bucket)(struct buffer *out, const struct target *target, int64_t width_us);
};

/* Replaces `connection->statement`. */
void sql_render(const struct sql_dialect *dialect, struct connection *connection,
                const struct query *query);

#endif
