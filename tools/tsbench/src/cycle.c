#include "cycle.h"

#include <string.h>

/* The samples are whole numbers. */
static const struct range HIGH = {true, WAVEFORM_FULL_SCALE / 2.0 + 1, WAVEFORM_FULL_SCALE};
static const struct range LOW = {true, 0, WAVEFORM_FULL_SCALE / 8.0 - 1};

struct search {
    const struct query *query;
    struct connection *connection;
    bool in_memory; /* `held` has the angle's whole window */
    bool ok;
    struct answer held;
    struct buffer statements;
};

enum cycle_search cycle_search_find(const char *name)
{
    static const char *const names[CYCLE_SEARCHES] = {"queries", "fetch", "angle_first"};
    int kind = 0;
    while (kind < CYCLE_SEARCHES && strcmp(names[kind], name) != 0) {
        kind++;
    }
    return (enum cycle_search)kind;
}

/* Appends the rows of a query to those held. */
static void fetch(struct search *search, const struct query *query)
{
    struct connection *connection = search->connection;
    struct answer rows = {0};
    search->ok = search->ok && connection->target->driver->query(connection, query, &rows);
    if (search->ok) {
        buffer_printf(&search->statements, "%s%.*s", search->statements.size ? "; " : "",
                      (int)connection->statement.size, connection->statement.data);
    }
    if (search->ok && rows.count) {
        memcpy(answer_extend(&search->held, rows.count), rows.rows, rows.count * sizeof *rows.rows);
    }
    answer_free(&rows);
}

static struct query angle_between(const struct search *search, int64_t from_us, int64_t to_us)
{
    return (struct query){.sensors = search->query->sensors,
                          .sensor_count = 1,
                          .per_sensor = true,
                          .from_us = from_us,
                          .to_us = to_us};
}

static bool is_angle(const struct search *search, const struct answer_row *row, int64_t from_us,
                     int64_t to_us)
{
    return row->sensor == search->query->sensors[0] && row->time_us >= from_us &&
           row->time_us <= to_us;
}

/* The time of the nearest angle in a band, after a time or before it; -1 if either is missing. */
static int64_t nearest(struct search *search, int64_t time_us, bool before, struct range band)
{
    struct query query = before ? angle_between(search, search->query->from_us, time_us - 1)
                                : angle_between(search, time_us + 1, search->query->to_us);
    if (time_us < 0 || query.from_us > query.to_us) {
        return -1;
    }
    if (!search->in_memory) {
        query.filter = band;
        query.descending = before;
        query.limit = 1;
        search->held.count = 0;
        fetch(search, &query);
    }
    for (size_t i = 0; i < search->held.count; i++) {
        const struct answer_row *row = &search->held.rows[before ? search->held.count - 1 - i : i];
        if (is_angle(search, row, query.from_us, query.to_us) && row->values[0] >= band.min &&
            row->values[0] <= band.max) {
            return row->time_us;
        }
    }
    return -1;
}

static int64_t lowest(struct search *search, int64_t from_us, int64_t to_us)
{
    if (!search->in_memory) {
        const struct query query = angle_between(search, from_us, to_us);
        search->held.count = 0;
        fetch(search, &query);
    }
    const struct answer_row *best = NULL;
    for (size_t i = 0; i < search->held.count; i++) {
        const struct answer_row *row = &search->held.rows[i];
        if (is_angle(search, row, from_us, to_us) && (!best || row->values[0] < best->values[0])) {
            best = row;
        }
    }
    return best ? best->time_us : -1;
}

/* Narrows a copy of the query to the cycle. */
static bool locate(struct search *search, struct query *cycle)
{
    *cycle = *search->query;
    const int64_t t1 = nearest(search, (cycle->from_us + cycle->to_us) / 2, false, HIGH);
    const int64_t t2 = nearest(search, t1, true, LOW);
    const int64_t t3 = nearest(search, t2, true, HIGH);
    cycle->from_us = t3 < 0 ? -1 : lowest(search, t3, t2);
    cycle->to_us = nearest(search, t1, false, LOW) - 1;
    return cycle->from_us >= 0 && cycle->to_us >= cycle->from_us;
}

static void add_up(const struct answer *held, const struct query *cycle, struct answer *out)
{
    for (size_t channel = 0; channel < cycle->sensor_count; channel++) {
        struct answer_row *sum = answer_extend(out, 1);
        *sum = (struct answer_row){.time_us = cycle->from_us, .sensor = cycle->sensors[channel]};
        for (size_t i = 0; i < held->count; i++) {
            const struct answer_row *row = &held->rows[i];
            if (row->sensor == sum->sensor && row->time_us >= cycle->from_us &&
                row->time_us <= cycle->to_us) {
                sum->values[0] += row->values[0];
            }
        }
    }
}

bool cycle_ask(struct connection *connection, enum cycle_search search, const struct query *query,
               struct answer *out)
{
    struct search state = {query, connection, .in_memory = search != CYCLE_QUERIES, .ok = true};
    const struct query angle = angle_between(&state, query->from_us, query->to_us);
    if (state.in_memory) {
        fetch(&state, search == CYCLE_FETCH ? query : &angle);
    }
    struct query cycle;
    if (locate(&state, &cycle)) {
        struct query rest = cycle;
        if (search == CYCLE_QUERIES) {
            state.held.count = 0;
            fetch(&state, &rest);
        } else if (search == CYCLE_ANGLE_FIRST && --rest.sensor_count) {
            rest.sensors++;
            fetch(&state, &rest);
        }
        add_up(&state.held, &cycle, out);
    }
    buffer_free(&connection->statement);
    connection->statement = state.statements;
    answer_free(&state.held);
    return state.ok;
}

struct holding {
    struct answer *held;
    int64_t sensor;
};

static void hold(void *context, int64_t time_us, double value)
{
    const struct holding *to = context;
    *answer_extend(to->held, 1) = (struct answer_row){time_us, to->sensor, {value}};
}

void cycle_expect(const struct source *source, const struct query *query, struct answer *out)
{
    struct search state = {.query = query, .in_memory = true};
    for (size_t i = 0; i < query->sensor_count; i++) {
        struct holding to = {&state.held, query->sensors[i]};
        source_series(source, to.sensor, query->from_us, query->to_us, hold, &to);
    }
    struct query cycle;
    if (locate(&state, &cycle)) {
        add_up(&state.held, &cycle, out);
    }
    answer_free(&state.held);
}
