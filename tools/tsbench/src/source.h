/*
 * The rows of a dataset. Row r is sensor r % sensors at tick r / sensors, and its value depends on
 * (seed, sensor, tick) alone: any row can be produced again, in any order, without state. Or the
 * rows are those of a recording, where a sensor may be silent at some ticks.
 */
#ifndef TSBENCH_SOURCE_H
#define TSBENCH_SOURCE_H

#include "recording.h"
#include "waveform.h"

struct source {
    uint64_t seed;
    int64_t sensors; /* at most INT32_MAX */
    int64_t ticks;
    int64_t start_us;
    int64_t interval_us;
    int64_t burst; /* above 1, each interval begins with so many ticks, `gap_us` apart */
    int64_t gap_us;
    enum waveform waveform;
    struct recording *recording; /* if set, only `sensors` and `ticks` count beside it */
};

typedef recording_visitor source_visitor;

int64_t source_rows(const struct source *source);
int64_t source_time(const struct source *source, int64_t tick);

/* How many ticks are earlier than a time; how many are complete within the first rows. */
int64_t source_ticks_before(const struct source *source, int64_t time_us);
int64_t source_whole_ticks(const struct source *source, int64_t rows);

/* For writers: rows [first_row, first_row + rows). */
void source_fill(const struct source *source, int64_t first_row, size_t rows, struct batch *out);

/* Appends the rows of some consecutive sensors at one tick. Not for a recording. */
void source_append(const struct source *source, int64_t tick, int64_t first_sensor, size_t rows,
                   struct batch *out);

/* For the checker: one sensor's readings with from_us <= time <= to_us, oldest first. */
void source_series(const struct source *source, int64_t sensor, int64_t from_us, int64_t to_us,
                   source_visitor *visit, void *context);

/* A sensor's newest reading with time <= to_us. False if it has none. */
bool source_last(const struct source *source, int64_t sensor, int64_t to_us, int64_t *time_us,
                 double *value);

bool source_holds(const struct source *source, int64_t time_us, int64_t sensor, double value);

#endif
