#include "progress.h"

#include <inttypes.h>
#include <stdio.h>

#define BEAT (20 * NANOS_PER_MS)
enum { BEATS_PER_REPORT = 25 };

/* Progress is a courtesy: a file that cannot be written does not stop the measurement. */
static void report(struct progress *progress)
{
    FILE *file = fopen("progress.part", "we");
    if (file) {
        fprintf(file, "{\"phase\":\"%s\",\"done\":%" PRId64 ",\"total\":%" PRId64 "}\n",
                atomic_load(&progress->phase), atomic_load(&progress->done),
                atomic_load(&progress->total));
        fclose(file);
        rename("progress.part", "progress.json");
    }
}

static void *watch(void *context)
{
    struct progress *progress = context;
    for (uint64_t beat = 1; !atomic_load(&progress->stop); beat++) {
        const nanos due = clock_now() + BEAT;
        clock_sleep_until(due);
        /* A busy machine wakes a sleeper within a time slice; more is a quota or a suspension. */
        const nanos late = clock_now() - due;
        if (late > BEAT) {
            atomic_fetch_add(&progress->stalled, late);
        }
        if (beat % BEATS_PER_REPORT == 0) {
            report(progress);
        }
    }
    return NULL;
}

bool progress_start(struct progress *progress)
{
    progress_phase(progress, "starting", 0);
    return pthread_create(&progress->thread, NULL, watch, progress) == 0;
}

void progress_stop(struct progress *progress)
{
    atomic_store(&progress->stop, true);
    pthread_join(progress->thread, NULL);
}

void progress_phase(struct progress *progress, const char *phase, int64_t total)
{
    atomic_store(&progress->done, 0);
    atomic_store(&progress->total, total);
    atomic_store(&progress->phase, phase);
}
