#include "checker.h"

#include "memory.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Sums depend on the order of addition; this is relative to the largest input. */
static const double TOLERANCE = 1e-9;

/* The readings of one sensor in one bucket, or of several once merged. */
struct cell {
    int64_t time_us;
    int64_t sensor;
    int64_t count;
    long double sum;
    long double squares; /* of distances from the mean */
    double min;
    double max;
};

struct cells {
    const struct query *query;
    int64_t sensor; /* the one being read */
    struct cell *items;
    size_t count;
    size_t capacity;
};

struct expected_row {
    struct answer_row row;
    double slack[QUERY_MAX_FUNCTIONS];
};

static void merge(struct cell *into, const struct cell *other)
{
    const long double n = into->count;
    const long double m = other->count;
    const long double gap = other->sum / m - into->sum / n;
    into->squares += other->squares + gap * gap * n * m / (n + m);
    into->count += other->count;
    into->sum += other->sum;
    into->min = fmin(into->min, other->min);
    into->max = fmax(into->max, other->max);
}

static void add_reading(void *context, int64_t time_us, double value)
{
    struct cells *cells = context;
    const struct query *query = cells->query;
    if (query->filter.set && (value < query->filter.min || value > query->filter.max)) {
        return;
    }
    if (query->function_count) {
        time_us = query->bucket_us ? time_us - time_us % query->bucket_us : 0;
    }
    const struct cell reading = {time_us, cells->sensor, 1, value, 0, value, value};
    struct cell *last = cells->count ? &cells->items[cells->count - 1] : NULL;
    if (last && last->time_us == time_us && last->sensor == cells->sensor) {
        merge(last, &reading);
        return;
    }
    cells->items = memory_grow(cells->items, &cells->capacity, cells->count + 1, sizeof reading);
    cells->items[cells->count++] = reading;
}

static int compare_cells(const void *left, const void *right, void *context)
{
    const struct cell *a = left;
    const struct cell *b = right;
    if (a->time_us == b->time_us) {
        return (a->sensor > b->sensor) - (a->sensor < b->sensor);
    }
    const struct cells *cells = context;
    return (a->time_us < b->time_us) != cells->query->descending ? -1 : 1;
}

static void collect(const struct source *source, struct cells *cells)
{
    const struct query *query = cells->query;
    for (size_t i = 0; i < query->sensor_count; i++) {
        cells->sensor = query->sensors[i];
        int64_t time_us;
        double value;
        if (!query_is_latest(query)) {
            source_series(source, cells->sensor, query->from_us + query->exclusive,
                          query->to_us - query->exclusive, add_reading, cells);
        } else if (source_last(source, cells->sensor, query->to_us, &time_us, &value)) {
            add_reading(cells, time_us, value);
        }
    }
    if (cells->count > 1) {
        qsort_r(cells->items, cells->count, sizeof *cells->items, compare_cells, cells);
    }
}

static double evaluate(enum function function, const struct cell *cell, double *slack)
{
    const double unit = TOLERANCE * fmax(fabs(cell->min), fabs(cell->max));
    switch (function) {
    case FUNCTION_AVG:
        *slack += unit;
        return (double)(cell->sum / cell->count);
    case FUNCTION_STDDEV:
        *slack += unit;
        return (double)sqrtl(cell->squares / (cell->count - 1));
    case FUNCTION_SUM:
        *slack += unit * (double)cell->count;
        return (double)cell->sum;
    case FUNCTION_MIN:
        return cell->min;
    case FUNCTION_MAX:
        return cell->max;
    default:
        return (double)cell->count;
    }
}

/* Adds a cell's values, times `sign`, to a row. False if the cell has too few readings. */
static bool add_values(const struct query *query, const struct cell *cell, double sign,
                       struct expected_row *out)
{
    if (cell->count < query_fewest_readings(query)) {
        return false;
    }
    for (size_t i = 0; i < query_value_count(query); i++) {
        const enum function function = query->function_count ? query->functions[i] : FUNCTION_MIN;
        out->row.values[i] += sign * evaluate(function, cell, &out->slack[i]);
    }
    return true;
}

/* The row for `count` cells that share a key. False if the query leaves that row out. */
static bool make_row(const struct query *query, const struct cell *cells, size_t count,
                     struct expected_row *out)
{
    *out = (struct expected_row){
        .row = {.time_us = cells->time_us, .sensor = query->per_sensor ? cells->sensor : 0}};
    if (query->difference) {
        const double sign = cells->sensor == query->sensors[0] ? 1 : -1;
        return count == 2 && add_values(query, &cells[0], sign, out) &&
               add_values(query, &cells[1], -sign, out);
    }
    struct cell all = cells[0];
    for (size_t i = 1; i < count; i++) {
        merge(&all, &cells[i]);
    }
    if (query->outside.set && all.min >= query->outside.min && all.max <= query->outside.max) {
        return false;
    }
    return add_values(query, &all, 1, out);
}

static bool same_row(const struct query *query, size_t index, const struct expected_row *expected,
                     const struct answer_row *got, struct error *problem)
{
    const struct answer_row *want = &expected->row;
    if (got->time_us != want->time_us || got->sensor != want->sensor) {
        return FAIL(problem,
                    "row %zu has time %" PRId64 " and sensor %" PRId64 ", expected %" PRId64
                    " and %" PRId64,
                    index + 1, got->time_us, got->sensor, want->time_us, want->sensor);
    }
    for (size_t i = 0; i < query_value_count(query); i++) {
        /* Written so that NaN fails. */
        if (!(fabs(got->values[i] - want->values[i]) <= expected->slack[i])) {
            return FAIL(problem, "row %zu has value %.17g, expected %.17g", index + 1,
                        got->values[i], want->values[i]);
        }
    }
    return true;
}

bool checker_accepts(const struct source *source, const struct query *query,
                     const struct answer *answer, struct error *problem)
{
    struct cells cells = {.query = query};
    collect(source, &cells);

    const size_t limit = query->limit ? (size_t)query->limit : SIZE_MAX;
    size_t rows = 0;
    bool same = true;
    for (size_t first = 0, end; same && first < cells.count && rows < limit; first = end) {
        end = first + 1;
        while (!query->per_sensor && end < cells.count &&
               cells.items[end].time_us == cells.items[first].time_us) {
            end++;
        }
        struct expected_row expected;
        if (make_row(query, &cells.items[first], end - first, &expected)) {
            same = rows >= answer->count ||
                   same_row(query, rows, &expected, &answer->rows[rows], problem);
            rows++;
        }
    }
    free(cells.items);
    if (same && rows != answer->count) {
        return FAIL(problem, "%zu rows, expected %zu", answer->count, rows);
    }
    return same;
}

bool checker_matches(const struct query *query, const struct answer *expected,
                     const struct answer *answer, struct error *problem)
{
    for (size_t i = 0; i < expected->count && i < answer->count; i++) {
        const struct expected_row row = {.row = expected->rows[i]};
        if (!same_row(query, i, &row, &answer->rows[i], problem)) {
            return false;
        }
    }
    return answer->count == expected->count ||
           FAIL(problem, "%zu rows, expected %zu", answer->count, expected->count);
}

bool checker_accepts_newer(const struct source *source, const struct query *query,
                           const struct answer *answer)
{
    const struct answer_row *row = answer->rows;
    return query_is_latest(query) && answer->count == 1 && row->time_us > query->to_us &&
           row->sensor == query->sensors[0] &&
           source_holds(source, row->time_us, row->sensor, row->values[0]);
}
