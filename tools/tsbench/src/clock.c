#include "clock.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static nanos read_clock(clockid_t id)
{
    struct timespec now;
    clock_gettime(id, &now);
    return now.tv_sec * NANOS_PER_S + now.tv_nsec;
}

nanos clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void clock_sleep_until(nanos when)
{
    const struct timespec until = {when / NANOS_PER_S, when % NANOS_PER_S};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}

double clock_seconds(nanos duration)
{
    return (double)duration / (double)NANOS_PER_S;
}

nanos clock_epoch_offset(void)
{
    return read_clock(CLOCK_REALTIME) - clock_now();
}

char *clock_text(char text[static CLOCK_TEXT_ROOM], int64_t time_us)
{
    const time_t seconds = time_us / US_PER_S;
    struct tm parts;
    const size_t size =
        strftime(text, CLOCK_TEXT_ROOM, "%Y-%m-%d %H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(text + size, CLOCK_TEXT_ROOM - size, ".%06" PRId64, time_us % US_PER_S);
    return text;
}

nanos clock_thread_cpu(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

nanos clock_thread_queued(void)
{
    /* The file reads "running queued slices". A kernel without it reports no queueing. */
    char line[96];
    FILE *file = fopen("/proc/thread-self/schedstat", "re");
    if (!file) {
        return 0;
    }
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    fclose(file);
    return second ? strtoll(second, NULL, 10) : 0;
}
