#include "client.h"

#include "custom.h"
#include "least.h"

#include <sys/prctl.h>

/* How soon a waiting client notices new rows, or that the point has ended. */
#define POLL_FOR_ROWS NANOS_PER_MS
#define POLL_FOR_STOP (200 * NANOS_PER_MS)

static int64_t end_of(const struct group *group)
{
    return group->first_operation + group->operations;
}

static int64_t first_timed(const struct group *group)
{
    return group->warmup > group->first_operation ? group->warmup : group->first_operation;
}

static bool stopped(const struct client *client)
{
    return atomic_load(&client->crew->stop);
}

double client_period(const struct group *group)
{
    return (double)(group->writes ? group->delivery.batch_size : 1) / group->rate;
}

void client_init(struct client *client, struct crew *crew, const struct group *group, int64_t index)
{
    const int64_t owner = group->first_operation % group->clients;
    client->crew = crew;
    client->group = group;
    client->index = index;
    atomic_init(&client->next_operation,
                group->first_operation + (index - owner + group->clients) % group->clients);
}

void client_free(struct client *client)
{
    connection_close(client->connection);
    parcel_free(&client->parcel);
    json_decref(client->texts);
    buffer_free(&client->encoded);
    draw_free(&client->draw);
    answer_free(&client->answer);
}

/* Whole ticks with every row acknowledged: those below the slowest writer's next batch. */
static int64_t ticks_acknowledged(const struct crew *crew, const struct group *writers)
{
    int64_t batches = end_of(writers);
    for (size_t i = 0; i < crew->client_count; i++) {
        const struct client *other = &crew->clients[i];
        if (other->group == writers) {
            batches = least(batches, atomic_load(&other->next_operation));
        }
    }
    return delivery_ticks(&writers->delivery, &crew->point->source, batches);
}

/*
 * How much of the data a query may ask about; waits until it is there. Beside writers, query i of
 * n gets the first i/n of the load, so every database is asked the same. On a timetable a query
 * cannot wait for its rows, and gets what has been acknowledged.
 */
static int64_t await_ticks(const struct client *client, int64_t operation)
{
    const struct source *source = &client->crew->point->source;
    const struct group *writers = point_writers(client->crew->point);
    const struct group *group = client->group;
    if (!writers) {
        return source->ticks;
    }
    const int64_t all = source_whole_ticks(source, writers->delivery.rows);
    int64_t wanted = least(all, draw_ticks_needed(&group->mix, source));
    if (group->rate <= 0) {
        wanted += (int64_t)((double)(all - wanted) * (double)operation / (double)end_of(group));
    }
    int64_t there;
    while ((there = ticks_acknowledged(client->crew, writers)) < wanted && !stopped(client)) {
        clock_sleep_until(clock_now() + POLL_FOR_ROWS);
    }
    return group->rate > 0 ? there : wanted;
}

/*
 * Starts an operation's clock. On a timetable, a batch is due when its last row would have been
 * sampled, and latency counts from then, so that a stalled server cannot hide its queue.
 */
static bool begin(struct client *client, struct operation *operation)
{
    const struct group *group = client->group;
    nanos now = clock_now();
    operation->due = now;
    if (group->rate > 0 && client->origin) {
        const int64_t first = operation->warmup ? group->first_operation : first_timed(group);
        const double slot = (double)(operation->index - first + 1);
        operation->due =
            client->origin + (nanos)(slot * client_period(group) * (double)NANOS_PER_S);
        for (; now < operation->due && !stopped(client); now = clock_now()) {
            clock_sleep_until(least(operation->due, now + POLL_FOR_STOP));
        }
    }
    operation->sent = now;
    if (client->connection) {
        client->connection->deadline = now + client->crew->point->timeouts.operation;
    }
    return !stopped(client);
}

static bool write_batch(struct client *client, struct operation *operation)
{
    const struct point *point = client->crew->point;
    const struct driver *driver = point->target.driver;
    const struct batch *batch = &client->parcel.batch;
    delivery_fill(&client->group->delivery, &point->source, operation->index, &client->parcel);
    operation->name = "ingest";
    operation->rows = (int64_t)batch->rows;
    if (!batch->rows) {
        return true;
    }
    client->encoded.size = 0;
    driver->encode(&point->target, batch, &client->encoded);

    if (!begin(client, operation)) {
        return false;
    }
    operation->ok =
        point->dry_run || driver->send(client->connection, &client->encoded, batch->rows);
    operation->answered = clock_now();
    progress_add(client->crew->progress, operation->rows);
    return true;
}

static bool put_question(struct client *client)
{
    struct connection *connection = client->connection;
    const struct driver *driver = connection->target->driver;
    const struct draw *draw = &client->draw;
    if (draw->entry->statement) {
        return driver->exec(connection, client->encoded.data, client->texts);
    }
    if (draw->entry->cycle) {
        return cycle_ask(connection, draw->entry->search, &draw->query, &client->answer);
    }
    return driver->query(connection, &draw->query, &client->answer);
}

static bool ask(struct client *client, struct operation *operation, int64_t ticks)
{
    const struct point *point = client->crew->point;
    struct draw *draw = &client->draw;
    draw_query(&client->group->mix, &point->source, operation->index, ticks, draw);
    operation->name = draw->entry->name;
    client->answer.count = 0;
    json_decref(client->texts);
    client->texts = draw->entry->statement ? json_array() : NULL;
    if (draw->entry->statement) {
        custom_render(draw->entry->statement, json_object_get(point->statements, "spelling"),
                      &draw->query, &client->encoded);
    }

    if (!begin(client, operation)) {
        return false;
    }
    operation->ok = put_question(client);
    operation->answered = clock_now();
    operation->rows = (int64_t)(client->answer.count + json_array_size(client->texts));
    return true;
}

static bool read_answer(struct client *client, struct operation *operation)
{
    struct crew *crew = client->crew;
    const struct journal_entry entry = {client->group - crew->point->groups, operation->index,
                                        await_ticks(client, operation->index)};
    if (!ask(client, operation, entry.ticks)) {
        return false;
    }
    if (operation->ok) {
        journal_add(&crew->journal, entry,
                    client->texts ? &client->encoded : &client->connection->statement,
                    &client->answer, client->texts);
    }
    progress_add(crew->progress, point_writers(crew->point) ? 0 : 1);
    return true;
}

static void give_up(struct client *client)
{
    if (client->connection) {
        client->error = client->connection->error;
    }
    atomic_store(&client->crew->stop, true);
}

static void run_until(struct client *client, int64_t end)
{
    const struct group *group = client->group;
    for (int64_t index; (index = atomic_load(&client->next_operation)) < end && !stopped(client);) {
        struct operation operation = {
            .client = client->index, .index = index, .warmup = index < group->warmup};
        if (!(group->writes ? write_batch : read_answer)(client, &operation)) {
            return;
        }
        const bool sent = operation.sent != 0; /* not so an empty batch */
        if (sent && (operation.ok || !client->connection->error.unsupported)) {
            oplog_add(&client->crew->oplog, &operation);
        }
        if (sent && !operation.ok) {
            give_up(client);
            return;
        }
        if (sent) {
            client->succeeded++;
            client->last_reply = operation.answered;
            client->last_latency = operation.answered - operation.due;
        }
        atomic_store(&client->next_operation, index + group->clients);
    }
}

/* "Warm" means that the very same query has run before. */
static void rehearse(struct client *client)
{
    struct operation operation = {.index = atomic_load(&client->next_operation)};
    for (; operation.index < end_of(client->group); operation.index += client->group->clients) {
        if (!ask(client, &operation, client->crew->point->source.ticks)) {
            return;
        }
        if (!operation.ok) {
            give_up(client);
        }
    }
}

static void prepare(struct client *client)
{
    const struct point *point = client->crew->point;
    const struct group *group = client->group;
    if (!point->dry_run) {
        client->connection =
            connection_open(&point->target, point->timeouts.operation, &client->error);
        if (!client->connection) {
            give_up(client);
            return;
        }
    }
    if (group->writes) {
        /* Touch the buffers now: the first batch should not pay for their pages. */
        delivery_fill(&group->delivery, &point->source, 0, &client->parcel);
        if (client->parcel.batch.rows) {
            point->target.driver->encode(&point->target, &client->parcel.batch, &client->encoded);
        }
    } else if (group->warm) {
        rehearse(client);
    }
    client->origin = clock_now();
    run_until(client, least(group->warmup, end_of(group)));
}

static void wait_at_barrier(struct crew *crew)
{
    pthread_mutex_lock(&crew->lock);
    crew->waiting++;
    pthread_cond_broadcast(&crew->changed);
    while (!crew->start) {
        pthread_cond_wait(&crew->changed, &crew->lock);
    }
    pthread_mutex_unlock(&crew->lock);
}

void *client_run(void *client)
{
    struct client *self = client;
    /* The default slack of 50 us would count as latency on a timetable. */
    prctl(PR_SET_TIMERSLACK, 1);
    prepare(self);
    const struct traffic before = connection_traffic(self->connection);
    const nanos queued = clock_thread_queued();
    wait_at_barrier(self->crew);

    const nanos cpu = clock_thread_cpu();
    self->origin = self->crew->start;
    if (!self->group->writes && point_writers(self->crew->point)) {
        await_ticks(self, 0);
        self->origin = clock_now();
    }
    run_until(self, end_of(self->group));

    self->cpu = clock_thread_cpu() - cpu;
    self->queued = clock_thread_queued() - queued;
    const struct traffic after = connection_traffic(self->connection);
    if (after.sent) {
        self->traffic =
            (struct traffic){after.sent - before.sent, after.received - before.received};
    }
    return NULL;
}
