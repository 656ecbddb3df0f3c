#include "table.h"

#include "connection.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>

#define SETTLE_POLL (100 * NANOS_PER_MS)

static bool execute(struct connection *connection, const json_t *statement, json_t *rows)
{
    if (!json_is_string(statement)) {
        return FAIL(&connection->error, "the database's role lacks a statement");
    }
    return connection->target->driver->exec(connection, json_string_value(statement), rows);
}

static bool execute_all(struct connection *connection, const json_t *statements, json_t *rows)
{
    for (size_t i = 0; i < json_array_size(statements); i++) {
        if (!execute(connection, json_array_get(statements, i), rows)) {
            return false;
        }
    }
    return true;
}

static bool read_count(struct connection *connection, const json_t *cell, uint64_t *count)
{
    const char *text = json_is_string(cell) ? json_string_value(cell) : "";
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return (errno == 0 && end != text && *end == '\0') ||
           FAIL(&connection->error, "expected a count from the server, got '%s'", text);
}

static bool add_matching(struct connection *connection, json_t *row, const char *pattern,
                         uint64_t *total)
{
    bool matched = false;
    const char *column;
    json_t *cell;
    json_object_foreach (row, column, cell) {
        uint64_t count = 0;
        if (fnmatch(pattern, column, FNM_EXTMATCH) == 0) {
            matched = true;
            if (!read_count(connection, cell, &count)) {
                return false;
            }
        }
        /* Some servers' gauges dip below zero; that is no backlog. */
        *total += count <= INT64_MAX ? count : 0;
    }
    return matched || FAIL(&connection->error, "the server reports no column '%s'", pattern);
}

/* A gauge is {statement, columns}: the sum, over all rows, of the columns matching a pattern. */
static bool sum_gauges(struct connection *connection, const json_t *gauges, uint64_t *total)
{
    bool ok = true;
    *total = 0;
    for (size_t i = 0; ok && i < json_array_size(gauges); i++) {
        const json_t *gauge = json_array_get(gauges, i);
        const char *pattern = json_string_value(json_object_get(gauge, "columns"));
        json_t *rows = json_array();
        ok = execute(connection, json_object_get(gauge, "statement"), rows);
        for (size_t row = 0; ok && row < json_array_size(rows); row++) {
            ok =
                add_matching(connection, json_array_get(rows, row), pattern ? pattern : "*", total);
        }
        json_decref(rows);
    }
    return ok;
}

static const json_t *rollup_part(const struct point *point, const char *key)
{
    return json_object_get(json_object_get(point->statements, "rollup"), key);
}

/* The statement `lacks` gives a row with the reason if this build cannot keep a rollup. */
static bool ask_for_rollup(const struct point *point, struct connection *connection,
                           struct error *reason)
{
    const json_t *lacks = rollup_part(point, "lacks");
    json_t *rows = json_array();
    const bool ok = !lacks || execute(connection, lacks, rows);
    const json_t *cell = json_object_iter_value(json_object_iter(json_array_get(rows, 0)));
    if (json_is_string(cell)) {
        error_set(reason, "%s", json_string_value(cell));
    } else if (!rollup_part(point, "width_us")) {
        error_set(reason, "this variant keeps no pre-aggregated table");
    }
    json_decref(rows);
    return ok;
}

/* Runs the statements under a key, then those of the rollup if one is kept. */
static bool execute_both(const struct point *point, struct connection *connection, const char *key,
                         const char *rollup_key)
{
    struct error reason = {0};
    return execute_all(connection, json_object_get(point->statements, key), NULL) &&
           ask_for_rollup(point, connection, &reason) &&
           (error_is_set(&reason) || execute_all(connection, rollup_part(point, rollup_key), NULL));
}

bool table_has_rollup(const struct point *point, struct connection *connection, int64_t bucket_us)
{
    struct error reason = {0};
    connection_allow(connection, point->timeouts.operation);
    if (!ask_for_rollup(point, connection, &reason)) {
        return false;
    }
    const int64_t width_us = json_integer_value(rollup_part(point, "width_us"));
    if (width_us < 1 || bucket_us % width_us) {
        error_set(&reason, "the query's bucket is no multiple of the rollup's %g s",
                  clock_seconds(width_us * NANOS_PER_US));
    }
    return !error_is_set(&reason) || UNSUPPORTED(&connection->error, "%s", reason.text);
}

/* Background work comes in bursts, so the backlog must stay empty for `quiet` to count. */
static bool settle(const struct point *point, struct connection *connection, nanos quiet,
                   nanos *took)
{
    const nanos began = clock_now();
    connection->deadline = began + point->timeouts.settle + quiet;
    if (!execute_both(point, connection, "settle", "settle")) {
        return false;
    }
    const json_t *gauges = json_object_get(point->statements, "backlog");
    nanos empty_since = 0;
    for (uint64_t backlog; sum_gauges(connection, gauges, &backlog);) {
        const nanos now = clock_now();
        if (backlog) {
            empty_since = 0;
        } else if (!empty_since) {
            empty_since = now;
        }
        if (empty_since && now - empty_since >= quiet) {
            *took = empty_since - began;
            return true;
        }
        if (now + 2 * SETTLE_POLL > connection->deadline) {
            return FAIL(&connection->error,
                        "background work did not settle within %.0f s. Raise `timeouts.settle` in "
                        "the workload",
                        clock_seconds(point->timeouts.settle));
        }
        clock_sleep_until(now + SETTLE_POLL);
    }
    return false;
}

bool table_describe(const struct point *point, struct connection *connection, json_t *rows)
{
    connection_allow(connection, point->timeouts.operation);
    return execute_all(connection, json_object_get(point->statements, "describe"), rows);
}

bool table_reset(const struct point *point, struct connection *connection)
{
    nanos took;
    connection_allow(connection, point->timeouts.settle);
    return execute_both(point, connection, "reset", "create") &&
           settle(point, connection, 0, &took);
}

bool table_settle(const struct point *point, struct connection *connection, nanos *took)
{
    const json_int_t quiet_ms = json_integer_value(json_object_get(point->statements, "quiet_ms"));
    return settle(point, connection, quiet_ms * NANOS_PER_MS, took);
}

bool table_size(const struct point *point, struct connection *connection, int64_t *bytes)
{
    uint64_t total;
    connection_allow(connection, point->timeouts.operation);
    const bool ok = sum_gauges(connection, json_object_get(point->statements, "size"), &total);
    *bytes = (int64_t)total;
    return ok;
}

bool table_digest(const struct point *point, struct connection *connection, struct digest *out)
{
    connection_allow(connection, point->timeouts.check);
    const json_t *statement = json_object_get(point->statements, "digest");
    if (!statement || out->origin) {
        return connection->target->driver->scan(connection, out);
    }
    json_t *rows = json_array();
    const bool ok =
        execute(connection, statement, rows) &&
        read_count(connection, json_object_get(json_array_get(rows, 0), "rows"), &out->rows) &&
        read_count(connection, json_object_get(json_array_get(rows, 0), "sum"), &out->sum);
    json_decref(rows);
    return ok;
}
