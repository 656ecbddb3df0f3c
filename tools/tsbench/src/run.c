#include "run.h"

#include "connection.h"
#include "measure.h"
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
        error_set(&cause, "%s: %s", phase, connection ? connection->error.text : error.text);
        outcome_note(&run->outcome, on_failure, &cause);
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
    note_seconds(run, "reset_seconds", clock_now() - began);
    return ok;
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
    struct digest stored;
    if (!table_digest(run->point, connection, &stored)) {
        return false;
    }
    const struct digest sent = digest_of_source(&run->point->source, run->point->table_rows);
    note_seconds(run, "check_seconds", clock_now() - began);
    json_object_set_new(
        run->result, "digest",
        json_pack("{so so}", "sent", digest_json(sent), "stored", digest_json(stored)));

    struct error problem = {0};
    if (stored.rows != sent.rows) {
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
    if (point->table_rows && run->outcome.status != STATUS_FAILED) {
        if (attempt(run, "settling", settle, STATUS_FAILED)) {
            attempt(run, "checking the rows", check, STATUS_UNVERIFIED);
        }
    } else if (point_writers(point)) {
        outcome_note(&run->outcome, STATUS_UNCHECKED,
                     &(struct error){.text = "the rows were not checked"});
    }
}

/* getrusage() would also count the pages of the process that started this one. */
static json_t *peak_memory_kb(void)
{
    static const char key[] = "VmHWM:";
    json_t *peak = json_null();
    FILE *file = fopen("/proc/self/status", "re");
    if (file) {
        for (char line[256]; fgets(line, sizeof line, file);) {
            if (strncmp(line, key, sizeof key - 1) == 0) {
                peak = json_integer(strtoll(line + sizeof key - 1, NULL, 10));
                break;
            }
        }
        fclose(file);
    }
    return peak;
}

static void write_result(struct run *run)
{
    static const char part[] = "result.part";
    json_object_set_new(run->result, "status", json_string(status_name(run->outcome.status)));
    json_object_set_new(run->result, "message", json_string(run->outcome.cause.text));
    json_object_set_new(run->result, "peak_memory_kb", peak_memory_kb());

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
    if (progress_start(&run.progress)) {
        run_phases(&run);
        progress_stop(&run.progress);
    } else {
        outcome_note(&run.outcome, STATUS_FAILED, &(struct error){.text = "cannot start a thread"});
    }
    write_result(&run);
    json_decref(run.result);
    return run.outcome;
}
