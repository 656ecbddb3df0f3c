/* The point file: all that one invocation does. docs/architecture.md gives the format. */
#ifndef TSBENCH_POINT_H
#define TSBENCH_POINT_H

#include "delivery.h"
#include "draw.h"

enum { POINT_FORMAT = 1 };

/*
 * Clients that write, or that run a mix of queries. Operation k belongs to client k % clients.
 * This process runs a slice: `local_clients` from `first_client`, and `operations` from
 * `first_operation`.
 */
struct group {
    int64_t clients;
    int64_t first_client;
    int64_t local_clients;
    int64_t first_operation;
    int64_t operations;
    int64_t warmup; /* operations below this run before the barrier */
    double rate;    /* rows or queries a second; 0 for as fast as the database answers */
    bool writes;

    struct delivery delivery; /* writers: operation k sends its batch k */

    struct mix mix; /* readers */
    bool warm;      /* run every query once before the barrier */
};

struct timeouts {
    nanos operation;
    nanos settle;
    nanos check;
};

struct point {
    json_t *json; /* owns the strings below */
    struct target target;
    const json_t *statements;
    struct source source;
    struct timeouts timeouts;

    bool describe;           /* report the rows of the `describe` statements */
    bool reuse;              /* do nothing if the table already holds `table_rows` */
    bool reset;              /* start from an empty table */
    bool settle;             /* afterwards, wait out background work */
    int64_t table_rows;      /* afterwards, settle and check that many rows; 0 for no check */
    bool dry_run;            /* generate and encode, with no server */
    nanos guard;             /* idle time on both sides of the timed window */
    bool await_start;        /* start together with other hosts (gate.h) */
    const char *unsupported; /* why this target cannot run the point, or NULL */

    struct group *groups;
    size_t group_count;
};

/* Takes over `json`. Call point_free() whatever the outcome. */
bool point_parse(json_t *json, struct point *point, struct error *error);
void point_free(struct point *point);

/* The group that writes, or NULL. There is at most one. */
const struct group *point_writers(const struct point *point);

#endif
