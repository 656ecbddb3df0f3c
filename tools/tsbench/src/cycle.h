/*
 * Finds one turn of a machine on the sawtooth of its angle, and sums each channel over it.
 *
 * From the middle of the window, t1 is the first reading above half of the full scale; t2 the last
 * before t1 below an eighth; t3 the last before t2 above half. The cycle runs from the minimum in
 * [t3, t2] up to the first reading after t1 below an eighth.
 *
 * The query is a raw one, and its first sensor is the angle. The answer has a row for each sensor:
 * the cycle's start, and the sum. It is empty if the window holds no such cycle.
 */
#ifndef TSBENCH_CYCLE_H
#define TSBENCH_CYCLE_H

#include "driver.h"

enum cycle_search {
    CYCLE_QUERIES,     /* the database finds each point */
    CYCLE_FETCH,       /* fetch the window of every channel, and search in memory */
    CYCLE_ANGLE_FIRST, /* search the angle in memory, then fetch the cycle of the others */
    CYCLE_SEARCHES
};

/* CYCLE_SEARCHES for an unknown name. */
enum cycle_search cycle_search_find(const char *name);

/* Leaves all its statements in `connection->statement`. */
bool cycle_ask(struct connection *connection, enum cycle_search search, const struct query *query,
               struct answer *out);

/* The right answer, from the signal. */
void cycle_expect(const struct source *source, const struct query *query, struct answer *out);

#endif
