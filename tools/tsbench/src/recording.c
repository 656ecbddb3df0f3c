#include "recording.h"

#include "memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAGIC "TSBEDRD1"
#define END_OF_TIME_US INT64_C(7258118400000000) /* 2200-01-01 */

/* tsbed/readings/packing.py writes this, then the arrays in the order of struct recording. */
struct header {
    char magic[8];
    int64_t rows;
    int64_t sensors;
    int64_t ticks;
    int64_t period_us; /* from one lap to the next: longer than the file's span */
};

/* The rows are held twice, so that writers and the checker both read sequentially. */
struct recording {
    struct header file;
    const int64_t *tick_time;    /* [ticks] */
    const int64_t *tick_first;   /* [ticks + 1], into row_* */
    const int64_t *series_first; /* [sensors + 1], into series_* */
    const int64_t *series_time;  /* [rows], by sensor, then time */
    const double *series_value;
    const double *row_value; /* [rows], by time, then sensor */
    const uint32_t *row_sensor;
    int64_t laps;
    int64_t copies;
    void *map;
    size_t size;
};

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* How many of the ascending `items` are below `limit`. */
static int64_t count_below(const int64_t *items, int64_t count, int64_t limit)
{
    int64_t low = 0;
    while (low < count) {
        const int64_t middle = low + (count - low) / 2;
        if (items[middle] < limit) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

static bool map_file(struct recording *recording, const char *path, struct error *error)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    void *map = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0) {
        recording->size = (size_t)status.st_size;
        map = recording->size ? mmap(NULL, recording->size, PROT_READ, MAP_SHARED, file, 0) : NULL;
    }
    const int cause = errno;
    if (file >= 0) {
        close(file);
    }
    if (map == MAP_FAILED) {
        char text[128];
        return FAIL(error, "cannot read %s: %s", path, strerror_r(cause, text, sizeof text));
    }
    recording->map = map;
    return true;
}

static bool find_arrays(struct recording *recording)
{
    struct header *file = &recording->file;
    if (!recording->map || recording->size < sizeof *file) {
        return false;
    }
    memcpy(file, recording->map, sizeof *file);
    const int64_t room = (int64_t)(recording->size - sizeof *file);
    const int64_t row_bytes = 3 * sizeof(int64_t) + sizeof(uint32_t);
    if (memcmp(file->magic, MAGIC, sizeof file->magic) != 0 || file->rows > room / row_bytes ||
        file->sensors < 1 || file->sensors > file->rows || file->ticks < 1 ||
        file->ticks > file->rows ||
        room != file->rows * row_bytes + 8 * (2 * file->ticks + file->sensors + 2)) {
        return false;
    }
    recording->tick_time = (const int64_t *)((const struct header *)recording->map + 1);
    recording->tick_first = recording->tick_time + file->ticks;
    recording->series_first = recording->tick_first + file->ticks + 1;
    recording->series_time = recording->series_first + file->sensors + 1;
    recording->series_value = (const double *)(recording->series_time + file->rows);
    recording->row_value = recording->series_value + file->rows;
    recording->row_sensor = (const uint32_t *)(recording->row_value + file->rows);
    return true;
}

static bool rises(const int64_t *items, int64_t count)
{
    for (int64_t i = 1; i < count; i++) {
        if (items[i] <= items[i - 1]) {
            return false;
        }
    }
    return true;
}

static bool divides_rows(const int64_t *first, int64_t parts, int64_t rows)
{
    return first[0] == 0 && first[parts] == rows && rises(first, parts + 1);
}

/* Checks all that is used as an index. The rows may exceed memory, and are not read here. */
static bool indexes_hold(const struct recording *recording)
{
    const struct header *file = &recording->file;
    const int64_t start_us = recording->tick_time[0];
    const int64_t last_us = recording->tick_time[file->ticks - 1];
    return start_us >= 0 && last_us < END_OF_TIME_US && rises(recording->tick_time, file->ticks) &&
           file->period_us > last_us - start_us &&
           divides_rows(recording->tick_first, file->ticks, file->rows) &&
           divides_rows(recording->series_first, file->sensors, file->rows);
}

static bool repeats_fit(const struct recording *recording)
{
    const struct header *file = &recording->file;
    const int64_t time_left_us = END_OF_TIME_US - 1 - recording->tick_time[file->ticks - 1];
    return recording->laps >= 1 && recording->copies >= 1 &&
           recording->laps - 1 <= time_left_us / file->period_us &&
           recording->copies <= INT32_MAX / file->sensors &&
           recording->laps <= INT64_MAX / file->rows / recording->copies;
}

static bool load(struct recording *recording, const char *path, struct error *error)
{
    if (!map_file(recording, path, error)) {
        return false;
    }
    if (!find_arrays(recording) || !indexes_hold(recording)) {
        return FAIL(error, "%s is damaged, or is not a recording. Delete it and run again.", path);
    }
    if (!repeats_fit(recording)) {
        return FAIL(error, "%s cannot be repeated that often. Change `repeat`.", path);
    }
    return true;
}

struct recording *recording_open(const char *path, int64_t repeat_time, int64_t repeat_sensors,
                                 struct error *error)
{
    struct recording *recording = memory_zeroed(1, sizeof *recording);
    recording->laps = repeat_time;
    recording->copies = repeat_sensors;
    if (!load(recording, path, error)) {
        recording_close(recording);
        return NULL;
    }
    return recording;
}

void recording_close(struct recording *recording)
{
    if (recording && recording->map) {
        munmap(recording->map, recording->size);
    }
    free(recording);
}

int64_t recording_rows(const struct recording *recording)
{
    return recording->file.rows * recording->copies * recording->laps;
}

int64_t recording_sensors(const struct recording *recording)
{
    return recording->file.sensors * recording->copies;
}

int64_t recording_ticks(const struct recording *recording)
{
    return recording->file.ticks * recording->laps;
}

int64_t recording_time(const struct recording *recording, int64_t tick)
{
    const struct header *file = &recording->file;
    return recording->tick_time[tick % file->ticks] + tick / file->ticks * file->period_us;
}

/* How many of the file's `times`, counted over all laps, are earlier than `time_us`. */
static int64_t count_before(const struct recording *recording, const int64_t *times, int64_t count,
                            int64_t time_us)
{
    const int64_t start_us = recording->tick_time[0];
    const int64_t period_us = recording->file.period_us;
    if (time_us <= start_us) {
        return 0;
    }
    const int64_t lap = smaller((time_us - start_us) / period_us, recording->laps - 1);
    return lap * count + count_below(times, count, time_us - lap * period_us);
}

int64_t recording_ticks_before(const struct recording *recording, int64_t time_us)
{
    return count_before(recording, recording->tick_time, recording->file.ticks, time_us);
}

int64_t recording_whole_ticks(const struct recording *recording, int64_t rows)
{
    const struct header *file = &recording->file;
    const int64_t file_rows = smaller(rows, recording_rows(recording)) / recording->copies;
    return file_rows / file->rows * file->ticks +
           count_below(recording->tick_first + 1, file->ticks, file_rows % file->rows + 1);
}

/* Appends rows [first, end) of the file, as far as `rows` leaves room. */
static inline void append(const struct recording *recording, int64_t first, int64_t end,
                          int64_t time_us, int64_t first_sensor, size_t rows, struct batch *out)
{
    const int64_t run = smaller(end - first, (int64_t)(rows - out->rows));
    const uint32_t *restrict file_sensors = recording->row_sensor + first;
    const double *restrict file_values = recording->row_value + first;
    int64_t *restrict times = out->time_us + out->rows;
    int64_t *restrict sensors = out->sensor + out->rows;
    double *restrict values = out->value + out->rows;
    for (int64_t i = 0; i < run; i++) {
        times[i] = time_us;
        sensors[i] = first_sensor + file_sensors[i];
        values[i] = file_values[i];
    }
    out->rows += (size_t)run;
}

void recording_fill(const struct recording *recording, int64_t first_row, size_t rows,
                    struct batch *out)
{
    const struct header file = recording->file;
    const int64_t *first = recording->tick_first;
    const int64_t copies = recording->copies;
    const int64_t whole = recording_whole_ticks(recording, first_row);
    int64_t lap = whole / file.ticks;
    int64_t tick = whole % file.ticks;
    const int64_t into_tick = first_row - (lap * file.rows + first[tick]) * copies;
    int64_t copy = into_tick / (first[tick + 1] - first[tick]);
    int64_t skipped = into_tick % (first[tick + 1] - first[tick]);

    struct batch batch = *out;
    for (batch.rows = 0; batch.rows < rows; skipped = 0) {
        append(recording, first[tick] + skipped, first[tick + 1],
               recording->tick_time[tick] + lap * file.period_us, copy * file.sensors, rows,
               &batch);
        if (++copy == copies) {
            copy = 0;
            if (++tick == file.ticks) {
                tick = 0;
                lap++;
            }
        }
    }
    out->rows = rows;
}

/* One sensor's readings in the file. An unknown sensor has none. */
struct series {
    const int64_t *time_us;
    const double *value;
    int64_t count;
};

static struct series series_of(const struct recording *recording, int64_t sensor)
{
    struct series series = {recording->series_time, recording->series_value, 0};
    if (sensor >= 0 && sensor < recording_sensors(recording)) {
        const int64_t *first = recording->series_first + sensor % recording->file.sensors;
        series.time_us += first[0];
        series.value += first[0];
        series.count = first[1] - first[0];
    }
    return series;
}

static int64_t count_until(const struct recording *recording, struct series series, int64_t to_us)
{
    return count_before(recording, series.time_us, series.count,
                        smaller(to_us, END_OF_TIME_US) + 1);
}

static int64_t time_at(const struct recording *recording, struct series series, int64_t index)
{
    /* Unsigned, since these times are not checked on opening. */
    return (int64_t)((uint64_t)series.time_us[index % series.count] +
                     (uint64_t)(index / series.count * recording->file.period_us));
}

void recording_series(const struct recording *recording, int64_t sensor, int64_t from_us,
                      int64_t to_us, recording_visitor *visit, void *context)
{
    const struct series series = series_of(recording, sensor);
    if (series.count == 0) {
        return;
    }
    const int64_t end = count_until(recording, series, to_us);
    for (int64_t i = count_before(recording, series.time_us, series.count, from_us); i < end; i++) {
        visit(context, time_at(recording, series, i), series.value[i % series.count]);
    }
}

bool recording_last(const struct recording *recording, int64_t sensor, int64_t to_us,
                    int64_t *time_us, double *value)
{
    const struct series series = series_of(recording, sensor);
    const int64_t end = count_until(recording, series, to_us);
    if (series.count == 0 || end == 0) {
        return false;
    }
    *time_us = time_at(recording, series, end - 1);
    *value = series.value[(end - 1) % series.count];
    return true;
}
