#include "gate.h"

#include "output.h"

#include <stdlib.h>

#define POLL (10 * NANOS_PER_MS)

/* In microseconds; -1 until the file is there and holds a number. */
static int64_t read_start(void)
{
    char text[32] = "";
    FILE *file = fopen("start", "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    char *end;
    const int64_t start_us = strtoll(text, &end, 10);
    return end == text ? -1 : start_us;
}

bool gate_await(nanos timeout, struct error *error)
{
    const nanos deadline = clock_now() + timeout;
    FILE *ready = output_open("ready", error);
    if (!ready || !output_close(ready, "ready", error)) {
        return false;
    }
    int64_t start_us;
    while ((start_us = read_start()) < 0 && clock_now() < deadline) {
        clock_sleep_until(clock_now() + POLL);
    }
    if (start_us <= 0 || start_us > (deadline + clock_epoch_offset()) / NANOS_PER_US) {
        return FAIL(error, "the other client hosts did not get ready");
    }
    clock_sleep_until(start_us * NANOS_PER_US - clock_epoch_offset());
    return true;
}
