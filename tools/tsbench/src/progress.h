/* A thread that keeps progress.json current, and notices when this process is kept from running. */
#ifndef TSBENCH_PROGRESS_H
#define TSBENCH_PROGRESS_H

#include "clock.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct progress {
    pthread_t thread;
    atomic_bool stop;
    _Atomic(const char *) phase;
    _Atomic(int64_t) done;
    _Atomic(int64_t) total;
    _Atomic(nanos) stalled; /* how long the thread has overslept, in all */
};

bool progress_start(struct progress *progress);
void progress_stop(struct progress *progress);

/* `phase` is a literal. `total` is 0 where the end cannot be foreseen. */
void progress_phase(struct progress *progress, const char *phase, int64_t total);

static inline void progress_add(struct progress *progress, int64_t done)
{
    atomic_fetch_add_explicit(&progress->done, done, memory_order_relaxed);
}

#endif
