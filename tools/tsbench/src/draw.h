/* Turns a group's mix of queries into the concrete query of one operation. */
#ifndef TSBENCH_DRAW_H
#define TSBENCH_DRAW_H

#include "cycle.h"

struct mix_entry {
    const char *name;
    const char *type;
    int64_t weight;
    int64_t window_us;
    int64_t recent_us;     /* if set, the window ends within so much of the newest reading */
    struct query shape;    /* without a window; with `sensors` NULL, `sensor_count` are drawn */
    const char *statement; /* the user's own text, to run in place of the query */
    enum cycle_search search;
    bool cycle;     /* a search in the window (cycle.h), not one query */
    bool aligned;   /* the window is whole buckets */
    bool unchecked; /* the statement is not meant to give the query's answer */
};

struct mix {
    uint64_t key; /* stands for seed, step and repeat: never for the database */
    struct mix_entry *entries;
    size_t entry_count;
};

struct draw {
    const struct mix_entry *entry;
    struct query query;
    int64_t *sensors;
    size_t capacity;
};

/* How many ticks must be there for every window of the mix to fit. */
int64_t draw_ticks_needed(const struct mix *mix, const struct source *source);

/*
 * The window starts on a tick, unless it is aligned, and lies within the first `ticks`. Every
 * round of as many operations as the weights add up to has each entry as often as its weight.
 * `out` is reused between calls.
 */
void draw_query(const struct mix *mix, const struct source *source, int64_t operation,
                int64_t ticks, struct draw *out);

void draw_free(struct draw *draw);

#endif
