/* How a database of rows or documents groups its readings: the driver option `layout`. */
#ifndef TSBENCH_LAYOUT_H
#define TSBENCH_LAYOUT_H

#include "driver.h"

enum layout {
    LAYOUT_READINGS,   /* a record for each reading; the default */
    LAYOUT_INDIVIDUAL, /* a record for each time, where a record can hold several readings */
    LAYOUT_BULK,       /* a record for each second */
};

/* Takes each reading that a record holds. */
struct reading_sink {
    void (*take)(const struct reading_sink *sink, int64_t time_us, int64_t sensor, double value);
    const struct query *query;
    void *out;
};

enum layout layout_of(const struct target *target);

/* Where the run of rows from `first` leaves its span of `width_us`, or reaches `end`. */
size_t layout_run_end(const struct batch *batch, size_t first, size_t end, int64_t width_us);

static inline int64_t layout_second_of(int64_t time_us)
{
    return time_us - time_us % US_PER_S;
}

/* False, as unsupported, for a query that the target's layout cannot answer. */
bool layout_answers(struct connection *connection, const struct query *query);

/* Whether a query fetches whole seconds, for the client to unpack. */
bool layout_fetches(const struct target *target, const struct query *query);

/* Appends the readings that a raw query asks for, which then need answer_order(). */
struct reading_sink layout_answer_sink(const struct query *query, struct answer *out);
struct reading_sink layout_digest_sink(struct digest *out);

#endif
