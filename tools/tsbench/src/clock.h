/* Time. Everything is measured on the monotonic clock; wall time only labels the output. */
#ifndef TSBENCH_CLOCK_H
#define TSBENCH_CLOCK_H

#include <stdint.h>

typedef int64_t nanos;

#define US_PER_S INT64_C(1000000)
#define NANOS_PER_US INT64_C(1000)
#define NANOS_PER_MS INT64_C(1000000)
#define NANOS_PER_S INT64_C(1000000000)

nanos clock_now(void);
void clock_sleep_until(nanos when);
double clock_seconds(nanos duration);

/* Add this to a monotonic reading to get nanoseconds since the Unix epoch. */
nanos clock_epoch_offset(void);

enum { CLOCK_TEXT_ROOM = 48 };

/* Writes microseconds since the Unix epoch as "2022-01-01 00:00:00.000000", and returns `text`. */
char *clock_text(char text[static CLOCK_TEXT_ROOM], int64_t time_us);

/* What the calling thread has cost so far, and how long it has queued for a processor. */
nanos clock_thread_cpu(void);
nanos clock_thread_queued(void);

#endif
