/*
 * A user's own readings, mapped from the file that tsbed converted them to. Rows are ordered by
 * time, then sensor; a tick is a distinct time. Any number of threads may read at once.
 *
 * Repeats stretch the file without repeating a key: lap n is the whole file moved by n periods,
 * and copy c of sensor s is sensor c * (the file's sensors) + s. Every count includes them.
 */
#ifndef TSBENCH_RECORDING_H
#define TSBENCH_RECORDING_H

#include "batch.h"
#include "error.h"

struct recording;

typedef void recording_visitor(void *context, int64_t time_us, double value);

/* Returns NULL if the file is missing or damaged, or if the repeats are out of range. */
struct recording *recording_open(const char *path, int64_t repeat_time, int64_t repeat_sensors,
                                 struct error *error);
void recording_close(struct recording *recording);

int64_t recording_rows(const struct recording *recording);
int64_t recording_sensors(const struct recording *recording);
int64_t recording_ticks(const struct recording *recording);

/* For 0 <= tick < ticks. */
int64_t recording_time(const struct recording *recording, int64_t tick);

/* How many ticks are earlier than `time_us`. */
int64_t recording_ticks_before(const struct recording *recording, int64_t time_us);

/* How many ticks are complete within the first `rows`. */
int64_t recording_whole_ticks(const struct recording *recording, int64_t rows);

/* For writers: rows [first_row, first_row + rows), which must exist. */
void recording_fill(const struct recording *recording, int64_t first_row, size_t rows,
                    struct batch *out);

/* For the checker: one sensor's readings with from_us <= time <= to_us, oldest first. */
void recording_series(const struct recording *recording, int64_t sensor, int64_t from_us,
                      int64_t to_us, recording_visitor *visit, void *context);

/* A sensor's newest reading with time <= to_us. Returns false if it has none. */
bool recording_last(const struct recording *recording, int64_t sensor, int64_t to_us,
                    int64_t *time_us, double *value);

#endif
