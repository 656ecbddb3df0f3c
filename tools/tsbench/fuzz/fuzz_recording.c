/* A file of converted readings, and all the ways in which a point reads one that opens. */
#include "fuzz.h"

#include "recording.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LAPS = 2, COPIES = 3 };

static void count_reading(void *count, int64_t time_us, double value)
{
    (void)time_us, (void)value;
    ++*(int64_t *)count;
}

static void read_all(const struct recording *recording)
{
    const int64_t rows = recording_rows(recording);
    struct batch batch = batch_new((size_t)rows);
    recording_fill(recording, 0, (size_t)rows, &batch);
    recording_fill(recording, rows / 3, (size_t)(rows - rows / 3), &batch);
    batch_free(&batch);

    const int64_t ticks = recording_ticks(recording);
    const int64_t middle_us = recording_time(recording, ticks / 2);
    if (recording_ticks_before(recording, middle_us) != ticks / 2 ||
        recording_whole_ticks(recording, rows) != ticks) {
        abort();
    }
    for (int64_t sensor = -1; sensor <= recording_sensors(recording); sensor++) {
        int64_t count = 0;
        int64_t time_us;
        double value;
        recording_series(recording, sensor, 0, middle_us, count_reading, &count);
        recording_series(recording, sensor, middle_us, INT64_MAX, count_reading, &count);
        recording_last(recording, sensor, middle_us, &time_us, &value);
    }
}

bool fuzz_one(const char *data, size_t size)
{
    const int file = memfd_create("recording", MFD_CLOEXEC);
    if (file < 0 || write(file, data, size) != (ssize_t)size) {
        abort();
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct recording *recording = recording_open(path, LAPS, COPIES, &(struct error){0});
    const bool opened = recording != NULL;
    if (opened) {
        read_all(recording);
    }
    recording_close(recording);
    close(file);
    return opened;
}
