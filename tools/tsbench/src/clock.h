/* Time. Everything is measured on the monotonic clock; wall time only labels the output. */
#ifndef TSBENCH_CLOCK_H
#define TSBENCH_CLOCK_H

#include <stdint.h>

typedef int64_t nanos;

#define NANOS_PER_US INT64_C(1000)
#define NANOS_PER_MS INT64_C(1000000)
#define NANOS_PER_S INT64_C(1000000000)

nanos clock_now(void);
void clock_sleep_until(nanos when);
double clock_seconds(nanos duration);

/* Add this to a monotonic reading to get nanoseconds since the Unix epoch. */
nanos clock_epoch_offset(void);

/* What the calling thread has cost so far, and how long it has queued for a processor. */
nanos clock_thread_cpu(void);
nanos clock_thread_queued(void);

#endif
