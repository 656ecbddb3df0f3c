#include "run.h"

#include "connection.h"
#include "measure.h"
#include "memory.h"
#include "output.h"
#include "table.h"

#include <inttypes.h>
#include <stdlib.h>

struct run {
    const struct point *point;
    struct progress progress;
    json_t *result;
    struct outcome outcome;
};

typedef bool task(struct run *run, struct connection *connection);

static void note_seconds(struct run *run, const char *key, nanos duration)
{
    json_object_set_new(run->result, key, json_real(clock_seconds(duration)));
}

/* Untimed work gets a connection of its own, so none is left idle during the measurement. */
static bool attempt(struct run *run, const char *phase, task *work, enum status on_failure)
{
    struct error error = {0};
    progress_phase(&run->progress, phase, 0);
    struct connection *connection =
        connection_open(&run->point->target, run->point->timeouts.operation, &error);
    const bool ok = connection && work(run, connection);
    if (!ok) {
        struct error cause = {0};
        error = connection ? connection->error : error;
        error_set(&cause, "%s: %s", phase, error.text);
        outcome_note(&run->outcome, on_failure, error.unsupported ? &error : &cause);
    }
    connection_close(connection);
    return ok;
}

static bool describe(struct run *run, struct connection *connection)
{
    json_t *rows = json_array();
    json_object_set_new(run->result, "described", rows);
    return table_describe(run->point, connection, rows);
}

static bool reset(struct run *run, struct connection *connection)
{
    const nanos began = clock_now();
    const bool ok = table_reset(run->point, connection);
    /* Some servers report no size until there is a row, so this may fail. */
    int64_t bytes;
    if (ok && json_object_get(run->point->statements, "size")) {
        const bool known = table_size(run->point, connection, &bytes);
        json_object_set_new(run->result, "empty_bytes", json_integer(known ? bytes : 0));
    }
    note_seconds(run, "reset_seconds", clock_now() - began);
    return ok;
}

/* Without a connection, this is true only if no query asks for one. */
static bool has_rollups(struct run *run, struct connection *connection)
{
    for (size_t i = 0; i < run->point->group_count; i++) {
        const struct mix *mix = &run->point->groups[i].mix;
        for (size_t entry = 0; entry < mix->entry_count; entry++) {
            const struct query *query = &mix->entries[entry].shape;
            if (query->rollup &&
                (!connection || !table_has_rollup(run->point, connection, query->bucket_us))) {
                return false;
            }
        }
    }
    return true;
}

static bool settle(struct run *run, struct connection *connection)
{
    const nanos began = clock_now();
    nanos took;
    int64_t bytes;
    if (!table_settle(run->point, connection, &took) ||
        !table_size(run->point, connection, &bytes)) {
        return false;
    }
    note_seconds(run, "settle_seconds", took);
    note_seconds(run, "quiet_seconds", clock_now() - began - took);
    if (json_object_get(run->point->statements, "size")) {
        json_object_set_new(run->result, "size_bytes", json_integer(bytes));
    }
    return true;
}

static json_t *digest_json(struct digest digest)
{
    return json_pack("{sI so}", "rows", (json_int_t)digest.rows, "sum",
                     json_sprintf("%016" PRIx64, digest.sum));
}

static bool check(struct run *run, struct connection *connection)
{
    const nanos began = clock_now();
    struct digest stored = {.origin = run->point->target.lossy ? &run->point->source : NULL};
    if (!table_digest(run->point, connection, &stored)) {
        return false;
    }
    const struct digest sent = digest_of_source(&run->point->source, run->point->table_rows);
    note_seconds(run, "check_seconds", clock_now() - began);
    json_object_set_new(
        run->result, "digest",
        json_pack("{so so}", "sent", digest_json(sent), "stored", digest_json(stored)));

    struct error problem = {0};
    if (stored.strangers) {
        error_set(&problem, "the table holds %" PRIu64 " rows that were not sent",
                  stored.strangers);
    } else if (stored.origin && stored.rows && stored.rows < sent.rows) {
        json_object_set_new(run->result, "rows_lost",
                            json_integer((json_int_t)(sent.rows - stored.rows)));
    } else if (stored.rows != sent.rows) {
        error_set(&problem, "the table holds %" PRIu64 " rows, expected %" PRIu64, stored.rows,
                  sent.rows);
    } else if (stored.sum != sent.sum) {
        error_set(&problem, "the table holds as many rows as were sent, but not the same ones");
    }
    outcome_note(&run->outcome, error_is_set(&problem) ? STATUS_WRONG : STATUS_VERIFIED, &problem);
    return true;
}

/* A missing table or other rows are no fault here: they only mean that the load is needed. */
static bool already_loaded(struct run *run)
{
    attempt(run, "checking kept rows", check, STATUS_UNVERIFIED);
    const bool loaded = run->outcome.status == STATUS_VERIFIED;
    run->outcome = (struct outcome){0};
    if (!loaded) {
        json_object_del(run->result, "digest");
    }
    json_object_set_new(run->result, "reused", json_boolean(loaded));
    return loaded;
}

static void run_phases(struct run *run)
{
    const struct point *point = run->point;
    if (point->unsupported) {
        struct error reason = {0};
        error_set(&reason, "%s", point->unsupported);
        outcome_note(&run->outcome, STATUS_UNSUPPORTED, &reason);
        return;
    }
    if (!has_rollups(run, NULL) &&
        !attempt(run, "looking for the rollup", has_rollups, STATUS_FAILED)) {
        return;
    }
    if (point->describe && !attempt(run, "reading the settings", describe, STATUS_FAILED)) {
        return;
    }
    if (point->reuse && already_loaded(run)) {
        attempt(run, "settling", settle, STATUS_FAILED);
        return;
    }
    if (point->reset && !attempt(run, "emptying the table", reset, STATUS_FAILED)) {
        return;
    }
    if (point->group_count) {
        measure_run(point, &run->progress, run->result, &run->outcome);
    }
    const enum status status = run->outcome.status;
    const bool settled = point->settle && status != STATUS_FAILED && status != STATUS_UNSUPPORTED &&
                         attempt(run, "settling", settle, STATUS_FAILED);
    if (settled && point->table_rows) {
        attempt(run, "checking the rows", check, STATUS_UNVERIFIED);
    } else if (point_writers(point)) {
        outcome_note(&run->outcome, STATUS_UNCHECKED,
                     &(struct error){.text = "the rows were not checked"});
    }
}

static void write_result(struct run *run)
{
    static const char part[] = "result.part";
    json_object_set_new(run->result, "status", json_string(status_name(run->outcome.status)));
    json_object_set_new(run->result, "message", json_string(run->outcome.cause.text));
    json_object_set_new(run->result, "peak_memory_kb", json_integer((json_int_t)memory_peak_kb()));

    struct error error = {0};
    FILE *file = output_open(part, &error);
    if (file) {
        json_dumpf(run->result, file, JSON_INDENT(1));
    }
    if (!file || !output_close(file, part, &error) || rename(part, "result.json") != 0) {
        error_set(&error, "cannot write result.json");
        outcome_note(&run->outcome, STATUS_FAILED, &error);
    }
}

struct outcome run_point(const struct point *point)
{
    struct run run = {.point = point, .result = json_object()};
    const nanos began = clock_now();
    if (progress_start(&run.progress)) {
        run_phases(&run);
        progress_stop(&run.progress);
    } else {
        outcome_note(&run.outcome, STATUS_FAILED, &(struct error){.text = "cannot start a thread"});
    }
    note_seconds(&run, "elapsed_seconds", clock_now() - began);
    write_result(&run);
    json_decref(run.result);
    return run.outcome;
}
