#include "influxql.h"

#include <inttypes.h>

static const char *const functions[FUNCTION_KINDS] = {"mean", "stddev", "min",
                                                      "max",  "sum",    "count"};

/* Buckets need bounds even over all time, or they would run from 1677 until now. */
static bool has_window(const struct query *query)
{
    return !query->unbounded || query->bucket_us;
}

static void put_window(struct buffer *out, const struct query *query)
{
    const char *or_equal = query->exclusive ? "" : "=";
    if (has_window(query)) {
        buffer_printf(out, " WHERE time >%s %" PRId64 "u AND time <%s %" PRId64 "u", or_equal,
                      query->from_us, or_equal, query->to_us);
    }
}

static void put_readings(struct buffer *out, const struct query *query, const int64_t *sensors,
                         size_t count)
{
    buffer_printf(out, " FROM %s", query_table(query));
    put_window(out, query);
    buffer_printf(out, has_window(query) ? " AND (" : " WHERE (");
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, "%ssensor_id = '%" PRId64 "'", i ? " OR " : "", sensors[i]);
    }
    buffer_printf(out, ")");
    if (query->filter.set) {
        buffer_printf(out, " AND value >= ");
        buffer_decimal(out, query->filter.min);
        buffer_printf(out, " AND value <= ");
        buffer_decimal(out, query->filter.max);
    }
}

static void put_groups(struct buffer *out, const struct query *query)
{
    if (query->bucket_us) {
        buffer_printf(out, " GROUP BY time(%" PRId64 "u)%s fill(none)", query->bucket_us,
                      query->per_sensor ? ", sensor_id" : "");
    } else if (query->per_sensor) {
        buffer_printf(out, " GROUP BY sensor_id");
    }
}

static void put_raw(struct buffer *out, const struct query *query)
{
    buffer_printf(out, "SELECT value");
    put_readings(out, query, query->sensors, query->sensor_count);
    put_groups(out, query);
    if (query->limit) {
        /* This limits each series; the driver cuts the merged rows. */
        buffer_printf(out, "%s LIMIT %" PRId64, query->descending ? " ORDER BY time DESC" : "",
                      query->limit);
    }
}

static void put_aggregate(struct buffer *out, const struct query *query, const char *before,
                          enum function function, const char *name)
{
    if (query->rollup) {
        buffer_printf(out, "%s%s AS %s", before, query_rollup_functions[function], name);
    } else {
        buffer_printf(out, "%s%s(value) AS %s", before, functions[function], name);
    }
}

static void put_aggregates(struct buffer *out, const struct query *query, bool with_extremes)
{
    for (size_t i = 0; i < query->function_count; i++) {
        put_aggregate(out, query, i ? ", " : "SELECT ", query->functions[i], i ? "v1" : "v0");
    }
    if (with_extremes) {
        put_aggregate(out, query, ", ", FUNCTION_MIN, "low");
        put_aggregate(out, query, ", ", FUNCTION_MAX, "high");
    }
    put_readings(out, query, query->sensors, query->sensor_count);
    put_groups(out, query);
}

/* The name under which the inner query of put_outside() has a function's value. */
static const char *name_of(const struct query *query, enum function function)
{
    static const char *const selected[QUERY_MAX_FUNCTIONS] = {"v0", "v1"};
    for (size_t i = 0; i < query->function_count; i++) {
        if (query->functions[i] == function) {
            return selected[i];
        }
    }
    return NULL;
}

/* InfluxQL has no HAVING, so an outer query filters the groups. */
static void put_outside(struct buffer *out, const struct query *query)
{
    const char *low = name_of(query, FUNCTION_MIN);
    const char *high = name_of(query, FUNCTION_MAX);
    buffer_printf(out, "SELECT v0%s FROM (", query->function_count > 1 ? ", v1" : "");
    put_aggregates(out, query, !low || !high);
    buffer_printf(out, ") WHERE %s < ", low ? low : "low");
    buffer_decimal(out, query->outside.min);
    buffer_printf(out, " OR %s > ", high ? high : "high");
    buffer_decimal(out, query->outside.max);
    buffer_printf(out, "%s", query->per_sensor ? " GROUP BY sensor_id" : "");
}

/* Arithmetic works within a series only, so each sensor becomes a field of a subquery. */
static void put_difference(struct buffer *out, const struct query *query)
{
    for (size_t i = 0; i < query->function_count; i++) {
        const char *function = functions[query->functions[i]];
        buffer_printf(out, "%s%s(a) - %s(b)", i ? ", " : "SELECT ", function, function);
    }
    buffer_printf(out, " FROM (SELECT value AS a");
    put_readings(out, query, &query->sensors[0], 1);
    buffer_printf(out, "), (SELECT value AS b");
    put_readings(out, query, &query->sensors[1], 1);
    buffer_printf(out, ")");
    put_window(out, query);
    put_groups(out, query);
}

void influxql_render(const struct query *query, struct buffer *out)
{
    out->size = 0;
    if (!query->function_count) {
        put_raw(out, query);
    } else if (query->difference) {
        put_difference(out, query);
    } else if (query->outside.set) {
        put_outside(out, query);
    } else {
        put_aggregates(out, query, false);
    }
}
