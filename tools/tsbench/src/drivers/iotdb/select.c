#include "select.h"

#include "layout.h"

#include <inttypes.h>

/* The statement for the extreme of several series grows with the square of their number. */
enum { MAX_POOLED_SENSORS = 32 };

static const char *const functions[FUNCTION_KINDS] = {"avg",       "stddev", "min_value",
                                                      "max_value", "sum",    "count"};

struct writer {
    struct buffer *out;
    const struct query *query;
    int64_t device_sensors;
};

static void put_series(const struct writer *to, size_t index)
{
    const int64_t sensor = to->query->sensors[index];
    buffer_printf(to->out, "d%" PRId64 ".s%" PRId64, sensor / to->device_sensors, sensor);
}

static void put_filter(const struct writer *to, size_t index)
{
    put_series(to, index);
    buffer_printf(to->out, " >= ");
    buffer_decimal(to->out, to->query->filter.min);
    buffer_printf(to->out, " AND ");
    put_series(to, index);
    buffer_printf(to->out, " <= ");
    buffer_decimal(to->out, to->query->filter.max);
}

/* WHERE keeps or drops a whole row, so with several series each must also be filtered by itself. */
static void put_readings(const struct writer *to, size_t index)
{
    const bool filtered = to->query->filter.set && to->query->sensor_count > 1;
    if (filtered) {
        buffer_printf(to->out, "CASE WHEN ");
        put_filter(to, index);
        buffer_printf(to->out, " THEN ");
    }
    put_series(to, index);
    buffer_printf(to->out, "%s", filtered ? " END" : "");
}

/* Copies a text, with a sensor's readings for each @, and the first sensor's for each #. */
static void put(const struct writer *to, const char *text, size_t index)
{
    for (size_t size; *text; text += size) {
        size = strcspn(text, "@#");
        buffer_append(to->out, text, size);
        if (text[size]) {
            put_readings(to, text[size++] == '@' ? index : 0);
        }
    }
}

static void put_call(const struct writer *to, enum function function, size_t index)
{
    buffer_printf(to->out, "%s", functions[function]);
    put(to, "(@)", index);
}

/* Adds up a term for each sensor. The first sensor's may differ. */
static void put_total(const struct writer *to, const char *first, const char *others)
{
    for (size_t i = 0; i < to->query->sensor_count; i++) {
        buffer_printf(to->out, "%s", i ? " + " : "(");
        put(to, i ? others : first, i);
    }
    buffer_printf(to->out, ")");
}

static void put_count(const struct writer *to)
{
    put_total(to, "count(@)", "count(@)");
}

/* A sum of zeros and one extreme: that of the first sensor which no other beats. */
static void put_extreme(const struct writer *to, enum function function)
{
    for (size_t i = 0; i < to->query->sensor_count; i++) {
        buffer_printf(to->out, "%s", i ? " + " : "");
        put(to, "CASE WHEN count(@) > 0", i);
        for (size_t other = 0; other < to->query->sensor_count; other++) {
            if (other != i) {
                put(to, " AND (count(@) = 0 OR ", other);
                put_call(to, function, i);
                buffer_printf(to->out, " %c%s ", function == FUNCTION_MIN ? '<' : '>',
                              other > i ? "=" : "");
                put_call(to, function, other);
                buffer_printf(to->out, ")");
            }
        }
        buffer_printf(to->out, " THEN ");
        put_call(to, function, i);
        buffer_printf(to->out, " ELSE 0 END");
    }
}

/* A null would spread through a whole sum. */
#define OR_ZERO(term) "CASE WHEN count(@) > 0 THEN " term " ELSE 0 END"
/* Means are taken from the first sensor's, so that a large offset does not cancel the spread. */
#define OFFSET "(avg(@) - CASE WHEN count(#) > 0 THEN avg(#) ELSE 0 END)"

static void put_deviation(const struct writer *to)
{
    buffer_printf(to->out, "sqrt(abs(");
    put_total(to, OR_ZERO("count(@) * var_pop(@)"),
              OR_ZERO("count(@) * (var_pop(@) + " OFFSET " * " OFFSET ")"));
    for (int factor = 0; factor < 2; factor++) {
        buffer_printf(to->out, "%s", factor ? " * " : " - ");
        put_total(to, "0.0", OR_ZERO("count(@) * " OFFSET));
    }
    buffer_printf(to->out, " / ");
    put_count(to);
    buffer_printf(to->out, ") / (");
    put_count(to);
    buffer_printf(to->out, " - 1))");
}

/*
 * No function takes series of different names together, so the server combines theirs. IoTDB 2.0.1
 * answers wrongly if a CASE has several WHENs with parts in common, or shares a part with the
 * expression around it. So neither occurs here.
 */
static void put_pooled(const struct writer *to, enum function function)
{
    switch (function) {
    case FUNCTION_MIN:
    case FUNCTION_MAX:
        put_extreme(to, function);
        break;
    case FUNCTION_COUNT:
        put_count(to);
        break;
    case FUNCTION_STDDEV:
        put_deviation(to);
        break;
    default:
        put_total(to, OR_ZERO("sum(@)"), OR_ZERO("sum(@)"));
        if (function == FUNCTION_AVG) {
            buffer_printf(to->out, " / ");
            put_count(to);
        }
    }
}

static void put_value(const struct writer *to, enum function function, size_t group)
{
    if (iotdb_sensors_apart(to->query)) {
        put_call(to, function, group);
    } else if (to->query->difference) {
        put_call(to, function, 0);
        buffer_printf(to->out, " - ");
        put_call(to, function, 1);
    } else {
        put_pooled(to, function);
    }
}

/* Whether a group belongs in the answer. */
static void put_kept(const struct writer *to, size_t group)
{
    const struct query *query = to->query;
    const int fewest = query_fewest_readings(query);
    if (query->difference) {
        put(to, "count(@)", 0);
        buffer_printf(to->out, " >= %d AND ", fewest);
        put(to, "count(@)", 1);
        buffer_printf(to->out, " >= %d", fewest);
        return;
    }
    put_value(to, FUNCTION_COUNT, group);
    buffer_printf(to->out, " >= %d", fewest);
    if (query->outside.set) {
        const size_t end = iotdb_sensors_apart(query) ? group + 1 : query->sensor_count;
        for (size_t i = group; i < end; i++) {
            put(to, i > group ? " OR min_value(@) < " : " AND (min_value(@) < ", i);
            buffer_decimal(to->out, query->outside.min);
            put(to, " OR max_value(@) > ", i);
            buffer_decimal(to->out, query->outside.max);
        }
        buffer_printf(to->out, ")");
    }
}

static void put_columns(const struct writer *to, size_t groups)
{
    const struct query *query = to->query;
    const size_t values = query_value_count(query);
    for (size_t column = 0; column < groups * values; column++) {
        const size_t group = column / values;
        buffer_printf(to->out, "%s", column ? ", " : "SELECT ");
        if (!query->function_count) {
            put_readings(to, group);
        } else if (query->outside.set && groups > 1) {
            buffer_printf(to->out, "CASE WHEN ");
            put_kept(to, group);
            buffer_printf(to->out, " THEN ");
            put_value(to, query->functions[column % values], group);
            buffer_printf(to->out, " END");
        } else {
            put_value(to, query->functions[column % values], group);
        }
        buffer_printf(to->out, " AS c%zu", column);
    }
}

static void put_where(const struct writer *to)
{
    const struct query *query = to->query;
    if (!query->unbounded && query->from_us == query->to_us && !query->exclusive) {
        buffer_printf(to->out, " WHERE time = %" PRId64, query->from_us);
    } else if (!query->unbounded) {
        const char *or_equal = query->exclusive ? "" : "=";
        buffer_printf(to->out, " WHERE time >%s %" PRId64 " AND time <%s %" PRId64, or_equal,
                      query->from_us, or_equal, query->to_us);
    }
    if (query->filter.set) {
        buffer_printf(to->out, " %s ", query->unbounded ? "WHERE" : "AND");
        for (size_t i = 0; i < query->sensor_count; i++) {
            buffer_printf(to->out, "%s", i ? " OR " : "(");
            put_filter(to, i);
        }
        buffer_printf(to->out, ")");
    }
}

static void put_groups(const struct writer *to, size_t groups)
{
    const struct query *query = to->query;
    if (query->bucket_us) {
        buffer_printf(to->out, " GROUP BY ([%" PRId64 ", %" PRId64 "), %" PRId64 "us)",
                      query->from_us - query->from_us % query->bucket_us, query->to_us + 1,
                      query->bucket_us);
    }
    /* An empty bucket of a plain function is a row of nulls, which only a limit must not count. */
    if (query->outside.set || query->limit || !iotdb_sensors_apart(query)) {
        for (size_t group = 0; group < groups; group++) {
            buffer_printf(to->out, "%s", group ? " OR " : " HAVING ");
            put_kept(to, group);
        }
    }
}

bool iotdb_render(const struct target *target, const struct query *query, struct buffer *out,
                  struct error *error)
{
    const struct writer to = {out, query, iotdb_device_sensors(target)};
    const size_t groups = iotdb_sensors_apart(query) ? query->sensor_count : 1;
    out->size = 0;
    if (query->unbounded && query->bucket_us) {
        return UNSUPPORTED(error, "IoTDB makes buckets only within a window");
    }
    if (!iotdb_sensors_apart(query) && query->sensor_count > MAX_POOLED_SENSORS) {
        return UNSUPPORTED(error,
                           "IoTDB has no function over series of different names, and the "
                           "expression in its place is limited to %d sensors",
                           MAX_POOLED_SENSORS);
    }
    if (query_is_latest(query)) {
        buffer_printf(out, "SELECT LAST ");
        put_series(&to, 0);
        buffer_printf(out, " FROM root.%s", target->database);
        return true;
    }
    put_columns(&to, groups);
    buffer_printf(out, " FROM root.%s", target->database);
    put_where(&to);
    if (query->function_count) {
        put_groups(&to, groups);
    }
    if (query->descending && query_has_time(query)) {
        buffer_printf(out, " ORDER BY TIME DESC");
    }
    if (query->limit) {
        /* A row has at least one group, so this is enough; the driver cuts what is over. */
        buffer_printf(out, " LIMIT %" PRId64, query->limit);
    }
    return true;
}
