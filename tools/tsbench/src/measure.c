#include "measure.h"

#include "client.h"
#include "gate.h"
#include "memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* A group is client-bound when it spends more of its time than this not waiting for the server. */
static const double CLIENT_BOUND_SHARE = 0.5;
/* Below this the window is a few time slices, and the share says nothing. */
#define SHORTEST_JUDGED (50 * NANOS_PER_MS)
/* A rate is held when the group ends at most this share of its timetable late. */
static const double RATE_TOLERANCE = 0.02;

static void add_clients(struct crew *crew)
{
    const struct point *point = crew->point;
    for (size_t i = 0; i < point->group_count; i++) {
        crew->client_count += (size_t)point->groups[i].local_clients;
    }
    crew->clients = memory_zeroed(crew->client_count, sizeof *crew->clients);
    struct client *client = crew->clients;
    for (size_t i = 0; i < point->group_count; i++) {
        const struct group *group = &point->groups[i];
        for (int64_t index = 0; index < group->local_clients; index++) {
            client_init(client++, crew, group, group->first_client + index);
        }
    }
}

static void announce(const struct crew *crew)
{
    const struct group *writers = point_writers(crew->point);
    const struct group *shown = writers ? writers : crew->point->groups;
    const int64_t done = atomic_load(&crew->progress->done);
    progress_phase(crew->progress, writers ? "writing" : "querying",
                   writers ? shown->delivery.rows - shown->delivery.first_row : shown->operations);
    progress_add(crew->progress, done);
}

/* Returns how long the process was kept from running inside the window. */
static nanos run_clients(struct crew *crew, struct error *error)
{
    progress_phase(crew->progress, "warming up", 0);
    size_t started = 0;
    for (; started < crew->client_count; started++) {
        struct client *client = &crew->clients[started];
        const int cause = pthread_create(&client->thread, NULL, client_run, client);
        if (cause != 0) {
            error_set(error, "cannot start client %zu: %s", started + 1, strerror(cause));
            atomic_store(&crew->stop, true);
            break;
        }
    }

    pthread_mutex_lock(&crew->lock);
    while (crew->waiting < started) {
        pthread_cond_wait(&crew->changed, &crew->lock);
    }
    announce(crew);
    /* The server's counters are sampled; idle margins let two samples enclose only our work. */
    clock_sleep_until(clock_now() + crew->point->guard);
    if (crew->point->await_start && !atomic_load(&crew->stop) &&
        !gate_await(crew->point->timeouts.settle, error)) {
        atomic_store(&crew->stop, true);
    }
    const nanos stalled = atomic_load(&crew->progress->stalled);
    crew->start = clock_now();
    pthread_cond_broadcast(&crew->changed);
    pthread_mutex_unlock(&crew->lock);

    for (size_t i = 0; i < started; i++) {
        pthread_join(crew->clients[i].thread, NULL);
    }
    clock_sleep_until(clock_now() + crew->point->guard);
    return atomic_load(&crew->progress->stalled) - stalled;
}

struct totals {
    int64_t succeeded;
    int64_t errors;
    nanos end;
    nanos active; /* summed over clients, each from the barrier to its last reply */
    nanos cpu;
    nanos queued;
    nanos behind;
    struct traffic traffic;
};

static struct totals sum_clients(const struct crew *crew, const struct group *group,
                                 struct outcome *outcome)
{
    struct totals totals = {.end = crew->start};
    for (const struct client *client = crew->clients; client < crew->clients + crew->client_count;
         client++) {
        if (client->group != group) {
            continue;
        }
        if (error_is_set(&client->error)) {
            totals.errors++;
            outcome_note(outcome, STATUS_FAILED, &client->error);
        }
        totals.succeeded += client->succeeded;
        if (client->last_reply > crew->start) {
            totals.end = client->last_reply > totals.end ? client->last_reply : totals.end;
            totals.behind =
                client->last_latency > totals.behind ? client->last_latency : totals.behind;
            totals.active += client->last_reply - crew->start;
            totals.cpu += client->cpu;
            totals.queued += client->queued;
            totals.traffic.sent += client->traffic.sent;
            totals.traffic.received += client->traffic.received;
        }
    }
    return totals;
}

static json_t *report_group(const struct crew *crew, const struct group *group,
                            const struct totals *totals, nanos stalled)
{
    const nanos window = totals->end - crew->start;
    double share = 0;
    if (window > 0) {
        const double busy = (double)(totals->cpu + totals->queued) / (double)totals->active;
        const double frozen = (double)stalled / (double)window;
        share = busy > frozen ? busy : frozen;
    }
    json_t *report = json_pack(
        "{sb sI sf sI sI sf sf sb sI sI}", "writes", group->writes, "end_us",
        (json_int_t)oplog_epoch_us(&crew->oplog, totals->end), "seconds", clock_seconds(window),
        "succeeded", (json_int_t)totals->succeeded, "errors", (json_int_t)totals->errors,
        "client_cpu_s", clock_seconds(totals->cpu), "client_share", share < 1 ? share : 1.0,
        "client_bound", window >= SHORTEST_JUDGED && share > CLIENT_BOUND_SHARE, "bytes_sent",
        (json_int_t)totals->traffic.sent, "bytes_received", (json_int_t)totals->traffic.received);
    if (group->rate > 0) {
        /* Each client has one period of its own to finish its last operation in. */
        const double slots = (double)group->clients + RATE_TOLERANCE * (double)group->operations;
        const bool met = !atomic_load(&crew->stop) &&
                         clock_seconds(totals->behind) <= slots * client_period(group);
        json_object_set_new(report, "rate_met", json_boolean(met));
    }
    return report;
}

static void report_groups(struct crew *crew, nanos stalled, json_t *result, struct outcome *outcome)
{
    const struct point *point = crew->point;
    struct verdict *verdicts = memory_zeroed(point->group_count, sizeof *verdicts);
    struct error error = {0};
    const json_int_t memory_bytes = (json_int_t)memory_peak_kb() * 1024; /* before any check */
    const nanos began = clock_now();
    if (crew->journal.scratch) {
        progress_phase(crew->progress, "checking answers", 0);
        if (!journal_check(&crew->journal, point, crew->progress, verdicts, &error)) {
            outcome_note(outcome, STATUS_UNVERIFIED, &error);
        }
        json_object_set_new(result, "answers_seconds",
                            json_real(clock_seconds(clock_now() - began)));
    }
    json_t *groups = json_array();
    for (size_t i = 0; i < point->group_count; i++) {
        const struct group *group = &point->groups[i];
        const struct totals totals = sum_clients(crew, group, outcome);
        if (verdicts[i].wrong) {
            outcome_note(outcome, STATUS_WRONG, &verdicts[i].problem);
        }
        if (verdicts[i].unchecked) {
            outcome_note(outcome, STATUS_UNCHECKED,
                         &(struct error){.text = "a statement has no `same_as` to check it by"});
        }
        if (!group->writes && verdicts[i].checked != totals.succeeded) {
            error_set(&error, "%" PRId64 " of %" PRId64 " answers were checked",
                      verdicts[i].checked, totals.succeeded);
            outcome_note(outcome, STATUS_UNVERIFIED, &error);
        }
        json_t *report = report_group(crew, group, &totals, stalled);
        json_object_set_new(report, "client_memory_bytes", json_integer(memory_bytes));
        json_array_append_new(groups, report);
    }
    json_object_set_new(result, "start_us",
                        json_integer(oplog_epoch_us(&crew->oplog, crew->start)));
    json_object_set_new(result, "groups", groups);
    free(verdicts);
}

void measure_run(const struct point *point, struct progress *progress, json_t *result,
                 struct outcome *outcome)
{
    struct crew crew = {.point = point,
                        .progress = progress,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    struct error error = {0};
    const bool reads = point->group_count > (point_writers(point) ? 1 : 0);
    if (oplog_open(&crew.oplog, &error) && (!reads || journal_open(&crew.journal, &error))) {
        add_clients(&crew);
        const nanos stalled = run_clients(&crew, &error);
        report_groups(&crew, stalled, result, outcome);
    }
    for (size_t i = 0; i < crew.client_count; i++) {
        client_free(&crew.clients[i]);
    }
    free(crew.clients);
    journal_close(&crew.journal);
    if (!oplog_close(&crew.oplog, &error) || error_is_set(&error)) {
        outcome_note(outcome, STATUS_FAILED, &error);
    }
}
