/*
 * The rows of a dataset. Row r is sensor r % sensors at tick r / sensors, and its value is a hash
 * of (seed, sensor, tick): any row can be produced again, in any order, without state.
 */
#ifndef TSBENCH_SOURCE_H
#define TSBENCH_SOURCE_H

#include "batch.h"

struct source {
    uint64_t seed;
    int64_t sensors; /* at most INT32_MAX */
    int64_t ticks;
    int64_t start_us;
    int64_t interval_us;
};

typedef void source_visitor(void *context, int64_t time_us, double value);

int64_t source_rows(const struct source *source);

/* For writers: rows [first_row, first_row + rows). */
void source_fill(const struct source *source, int64_t first_row, size_t rows, struct batch *out);

/* For the checker: one sensor's readings with from_us <= time <= to_us, oldest first. */
void source_series(const struct source *source, int64_t sensor, int64_t from_us, int64_t to_us,
                   source_visitor *visit, void *context);

#endif
