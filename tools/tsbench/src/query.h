/* One query, in no database's language. The checker evaluates it and each driver renders it. */
#ifndef TSBENCH_QUERY_H
#define TSBENCH_QUERY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum function {
    FUNCTION_AVG,
    FUNCTION_STDDEV,
    FUNCTION_MIN,
    FUNCTION_MAX,
    FUNCTION_SUM,
    FUNCTION_COUNT,
    FUNCTION_KINDS
};

enum { QUERY_MAX_FUNCTIONS = 2 };

struct range {
    bool set;
    double min;
    double max;
};

/*
 * An answer's columns are: the time (of the row, or of its bucket), the sensor if `per_sensor`,
 * then a value for each function, or the raw value if there is none. Rows are ordered by time,
 * then sensor.
 */
struct query {
    const int64_t *sensors; /* distinct */
    size_t sensor_count;
    int64_t from_us;
    int64_t to_us;
    bool unbounded;      /* the window is all time, so a driver leaves it out */
    bool exclusive;      /* leave out both ends of the window */
    struct range filter; /* read only values within this, ends included */
    enum function functions[QUERY_MAX_FUNCTIONS];
    size_t function_count;
    int64_t bucket_us; /* aligned to the Unix epoch; 0 for one group over the whole window */
    bool per_sensor;
    struct range outside; /* keep only groups with a value outside this */
    bool difference;      /* sensors[0] minus sensors[1], where both have a value */
    bool descending;      /* newest first */
    int64_t limit;        /* 0 for none */
    bool rollup;          /* answer from sensor_rollup; the window is whole buckets of it */
};

extern const char *const query_function_names[FUNCTION_KINDS];

/* Over sensor_rollup(time, sensor_id, n, total, low, high). There is none for the deviation. */
extern const char *const query_rollup_functions[FUNCTION_KINDS];

static inline const char *query_table(const struct query *query)
{
    return query->rollup ? "sensor_rollup" : "sensor_data";
}

static inline bool query_has_time(const struct query *query)
{
    return query->function_count == 0 || query->bucket_us > 0;
}

static inline size_t query_value_count(const struct query *query)
{
    return query->function_count ? query->function_count : 1;
}

/* One sensor's newest reading, for which some databases have a call of their own. */
static inline bool query_is_latest(const struct query *query)
{
    return query->unbounded && query->descending && query->limit == 1 && query->sensor_count == 1 &&
           !query->function_count && !query->filter.set;
}

/* A group with fewer readings than this has no row in the answer. */
int query_fewest_readings(const struct query *query);

#endif
