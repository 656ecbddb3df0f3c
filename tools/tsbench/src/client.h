/* One client: a thread, a connection, and its share of a group's operations. */
#ifndef TSBENCH_CLIENT_H
#define TSBENCH_CLIENT_H

#include "connection.h"
#include "journal.h"
#include "oplog.h"

/* What the clients of a point share. */
struct crew {
    const struct point *point;
    struct progress *progress;
    struct oplog oplog;
    struct journal journal;
    struct client *clients;
    size_t client_count;
    atomic_bool stop; /* one client's failure ends the point for all */

    /* The start barrier. Unlike pthread's, it lets the main thread act before it opens. */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t waiting;
    nanos start; /* 0 until it opens */
};

/* All but `next_operation` belongs to the client's thread until that is joined. */
struct client {
    struct crew *crew;
    const struct group *group;
    int64_t index;
    pthread_t thread;
    struct connection *connection;
    _Atomic(int64_t) next_operation; /* all of this client's earlier ones were acknowledged */

    struct parcel parcel;
    struct buffer encoded;
    struct draw draw;
    struct answer answer;
    json_t *texts; /* in place of `answer`, for a user's own statement */

    struct error error;
    int64_t succeeded; /* operations, warm-up included */
    nanos origin;      /* of the timetable */
    nanos last_reply;
    nanos last_latency;
    nanos cpu; /* these three from the barrier to the last reply */
    nanos queued;
    struct traffic traffic;
};

void client_init(struct client *client, struct crew *crew, const struct group *group,
                 int64_t index);

/* The thread's function. It leaves the connection open, for the server's counters to be read. */
void *client_run(void *client);

void client_free(struct client *client);

/* Seconds between two operations of a group with a rate. */
double client_period(const struct group *group);

#endif
