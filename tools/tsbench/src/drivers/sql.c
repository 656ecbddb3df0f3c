#include "drivers/sql.h"

#include <inttypes.h>

static void put_aggregate_of(struct buffer *out, const struct sql_dialect *dialect,
                             enum function function, int64_t sensor)
{
    buffer_printf(out, "%s%ssensor_id = %" PRId64 "%s)", dialect->functions[function],
                  dialect->aggregate_if, sensor, dialect->after_if ? dialect->after_if : "");
}

static void put_aggregate(struct buffer *out, const struct sql_dialect *dialect,
                          const struct query *query, enum function function)
{
    if (query->rollup) {
        buffer_printf(out, "%s", query_rollup_functions[function]);
    } else {
        buffer_printf(out, "%s(value)", dialect->functions[function]);
    }
}

static void put_values(struct buffer *out, const struct sql_dialect *dialect,
                       const struct query *query)
{
    if (!query->function_count) {
        buffer_printf(out, "value");
    }
    for (size_t i = 0; i < query->function_count; i++) {
        buffer_printf(out, "%s", i ? ", " : "");
        if (query->difference) {
            put_aggregate_of(out, dialect, query->functions[i], query->sensors[0]);
            buffer_printf(out, " - ");
            put_aggregate_of(out, dialect, query->functions[i], query->sensors[1]);
        } else {
            put_aggregate(out, dialect, query, query->functions[i]);
        }
    }
}

static void put_where(struct buffer *out, const struct sql_dialect *dialect,
                      const struct target *target, const struct query *query)
{
    buffer_printf(out, " WHERE ");
    if (query->from_us == query->to_us && !query->exclusive && !query->unbounded) {
        buffer_printf(out, "time = ");
        dialect->time(out, target, query->from_us);
        buffer_printf(out, " AND ");
    } else if (!query->unbounded) {
        buffer_printf(out, "time %s ", query->exclusive ? ">" : ">=");
        dialect->time(out, target, query->from_us);
        buffer_printf(out, " AND time %s ", query->exclusive ? "<" : "<=");
        dialect->time(out, target, query->to_us);
        buffer_printf(out, " AND ");
    }
    for (size_t i = 0; i < query->sensor_count; i++) {
        buffer_printf(out, "%s%" PRId64, i ? ", " : "sensor_id IN (", query->sensors[i]);
    }
    buffer_printf(out, ")");
    if (query->filter.set) {
        buffer_printf(out, " AND value BETWEEN %.17g AND %.17g", query->filter.min,
                      query->filter.max);
    }
}

static void put_having(struct buffer *out, const struct sql_dialect *dialect,
                       const struct query *query)
{
    const int fewest = query_fewest_readings(query);
    const char *joint = " HAVING ";
    if (query->difference) {
        for (size_t i = 0; i < 2; i++, joint = " AND ") {
            buffer_printf(out, "%s", joint);
            put_aggregate_of(out, dialect, FUNCTION_COUNT, query->sensors[i]);
            buffer_printf(out, " >= %d", fewest);
        }
    } else if (fewest > 1 || !(query->bucket_us || query->per_sensor)) {
        /* Without GROUP BY, SQL gives a row even for no readings. */
        buffer_printf(out, "%scount(*) >= %d", joint, fewest);
        joint = " AND ";
    }
    if (query->outside.set) {
        buffer_printf(out, "%s(", joint);
        put_aggregate(out, dialect, query, FUNCTION_MIN);
        buffer_printf(out, " < %.17g OR ", query->outside.min);
        put_aggregate(out, dialect, query, FUNCTION_MAX);
        buffer_printf(out, " > %.17g)", query->outside.max);
    }
}

static void put_keys(struct buffer *out, const char *clause, const struct query *query,
                     const char *direction)
{
    if (query_has_time(query)) {
        buffer_printf(out, "%s%s%s", clause, query->bucket_us ? "bucket" : "time", direction);
        clause = ", ";
    }
    /* A second key, though constant, can keep a planner from stopping at the limit. */
    if (query->per_sensor && (query->sensor_count > 1 || query->function_count || !query->limit)) {
        buffer_printf(out, "%ssensor_id", clause);
    }
}

void sql_render(const struct sql_dialect *dialect, struct connection *connection,
                const struct query *query)
{
    struct buffer *out = &connection->statement;
    out->size = 0;
    buffer_printf(out, "SELECT ");
    if (query->bucket_us) {
        dialect->bucket(out, connection->target, query->bucket_us);
        buffer_printf(out, " AS bucket, ");
    } else if (query_has_time(query)) {
        buffer_printf(out, "time, ");
    }
    buffer_printf(out, "%s", query->per_sensor ? "sensor_id, " : "");
    put_values(out, dialect, query);
    buffer_printf(out, " FROM %s", query_table(query));
    put_where(out, dialect, connection->target, query);
    if (query->function_count) {
        put_keys(out, " GROUP BY ", query, "");
        put_having(out, dialect, query);
    }
    put_keys(out, " ORDER BY ", query, query->descending ? " DESC" : "");
    if (query->limit) {
        buffer_printf(out, " LIMIT %" PRId64, query->limit);
    }
}
