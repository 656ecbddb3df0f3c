#include "check.h"

#include "recording.h"

#include <stdlib.h>
#include <unistd.h>

enum { ROWS = 6, SENSORS = 3, TICKS = 3, PERIOD = 40, LAPS = 3, COPIES = 2 };
enum { ALL_ROWS = ROWS * LAPS * COPIES };

struct file {
    char magic[8];
    int64_t rows, sensors, ticks, period_us;
    int64_t tick_time[TICKS], tick_first[TICKS + 1], series_first[SENSORS + 1], series_time[ROWS];
    double series_value[ROWS], row_value[ROWS];
    uint32_t row_sensor[ROWS];
};

static const int64_t row_time[ROWS] = {100, 100, 110, 130, 130, 130};
static const struct file sample = {
    .magic = {'T', 'S', 'B', 'E', 'D', 'R', 'D', '1'},
    .rows = ROWS,
    .sensors = SENSORS,
    .ticks = TICKS,
    .period_us = PERIOD,
    .tick_time = {100, 110, 130},
    .tick_first = {0, 2, 3, 6},
    .series_first = {0, 2, 4, 6},
    .series_time = {100, 130, 110, 130, 100, 130},
    .series_value = {0.5, 4, -3, 5, 2, 6e300},
    .row_value = {0.5, 2, -3, 4, 5, 6e300},
    .row_sensor = {0, 2, 1, 0, 1, 2},
};

static struct recording *open_bytes(const struct file *file, size_t size, int64_t laps,
                                    int64_t copies, struct error *error)
{
    char path[] = "/tmp/recording-XXXXXX";
    const int descriptor = mkstemp(path);
    assert_int_equal(write(descriptor, file, size), size);
    close(descriptor);
    struct recording *recording = recording_open(path, laps, copies, error);
    unlink(path);
    return recording;
}

static struct recording *open_sample(void)
{
    struct recording *recording =
        open_bytes(&sample, sizeof sample, LAPS, COPIES, &(struct error){0});
    assert_non_null(recording);
    return recording;
}

static void add(struct batch *batch, int64_t time_us, int64_t sensor, double value)
{
    batch->time_us[batch->rows] = time_us;
    batch->sensor[batch->rows] = sensor;
    batch->value[batch->rows++] = value;
}

/* Every row, found by trying each time and sensor in order. */
static struct batch expected_rows(void)
{
    struct batch all = batch_new(ALL_ROWS);
    for (int64_t time_us = 100; time_us < 100 + LAPS * PERIOD; time_us++) {
        for (int sensor = 0; sensor < SENSORS * COPIES; sensor++) {
            for (size_t row = 0; row < ROWS; row++) {
                if ((time_us - row_time[row]) % PERIOD == 0 &&
                    sensor % SENSORS == (int)sample.row_sensor[row]) {
                    add(&all, time_us, sensor, sample.row_value[row]);
                }
            }
        }
    }
    assert_int_equal(all.rows, ALL_ROWS);
    return all;
}

static void assert_rows(const struct batch *got, const struct batch *all, size_t first, size_t rows)
{
    assert_int_equal(got->rows, rows);
    assert_memory_equal(got->time_us, all->time_us + first, rows * sizeof(int64_t));
    assert_memory_equal(got->sensor, all->sensor + first, rows * sizeof(int64_t));
    assert_memory_equal(got->value, all->value + first, rows * sizeof(double));
}

TEST(every_slice_has_the_right_rows)
{
    struct recording *recording = open_sample();
    struct batch all = expected_rows();
    assert_int_equal(recording_rows(recording), ALL_ROWS);
    assert_int_equal(recording_sensors(recording), SENSORS * COPIES);
    for (size_t first = 0; first <= ALL_ROWS; first++) {
        for (size_t rows = 0; first + rows <= ALL_ROWS; rows++) {
            struct batch batch = batch_new(rows);
            recording_fill(recording, (int64_t)first, rows, &batch);
            assert_rows(&batch, &all, first, rows);
            batch_free(&batch);
        }
    }
    batch_free(&all);
    recording_close(recording);
}

TEST(ticks_agree_with_the_rows)
{
    struct recording *recording = open_sample();
    struct batch all = expected_rows();
    int64_t tick = 0;
    for (int64_t row = 0; row < ALL_ROWS; row++) {
        const int64_t time_us = all.time_us[row];
        assert_int_equal(recording_whole_ticks(recording, row), tick);
        assert_int_equal(recording_time(recording, tick), time_us);
        assert_int_equal(recording_ticks_before(recording, time_us), tick);
        assert_int_equal(recording_ticks_before(recording, time_us + 1), tick + 1);
        tick += row + 1 == ALL_ROWS || all.time_us[row + 1] != time_us;
    }
    assert_int_equal(recording_ticks(recording), tick);
    assert_int_equal(recording_whole_ticks(recording, INT64_MAX), tick);
    assert_int_equal(recording_ticks_before(recording, INT64_MAX), tick);
    assert_int_equal(recording_ticks_before(recording, INT64_MIN), 0);
    batch_free(&all);
    recording_close(recording);
}

static void remember(void *context, int64_t time_us, double value)
{
    add(context, time_us, 0, value);
}

static void check_series(const struct recording *recording, const struct batch *all, int64_t sensor,
                         int64_t from_us, int64_t to_us)
{
    struct batch wanted = batch_new(ALL_ROWS);
    struct batch seen = batch_new(ALL_ROWS);
    for (size_t i = 0; i < all->rows; i++) {
        if (all->sensor[i] == sensor && all->time_us[i] >= from_us && all->time_us[i] <= to_us) {
            remember(&wanted, all->time_us[i], all->value[i]);
        }
    }
    recording_series(recording, sensor, from_us, to_us, remember, &seen);
    assert_rows(&seen, &wanted, 0, wanted.rows);
    if (from_us == INT64_MIN) {
        seen.rows = recording_last(recording, sensor, to_us, seen.time_us, seen.value);
        assert_rows(&seen, &wanted, wanted.rows ? wanted.rows - 1 : 0, wanted.rows > 0);
    }
    batch_free(&wanted);
    batch_free(&seen);
}

TEST(series_and_last_agree_with_the_rows)
{
    static const int64_t bounds[] = {INT64_MIN, 99,  100, 101, 110, 130, 131, 139,
                                     140,       149, 150, 209, 210, 220, 999, INT64_MAX};
    const size_t count = sizeof bounds / sizeof *bounds;
    struct recording *recording = open_sample();
    struct batch all = expected_rows();
    for (int sensor = -1; sensor <= SENSORS * COPIES; sensor++) {
        for (size_t pair = 0; pair < count * count; pair++) {
            check_series(recording, &all, sensor, bounds[pair / count], bounds[pair % count]);
        }
    }
    batch_free(&all);
    recording_close(recording);
}

static void assert_refused(const struct file *file, size_t size, int64_t laps, int64_t copies,
                           const char *cause)
{
    struct error error = {0};
    assert_null(open_bytes(file, size, laps, copies, &error));
    assert_contains(error.text, cause);
}

TEST(a_short_or_missing_file_is_refused)
{
    for (size_t size = 0; size < sizeof sample; size++) {
        assert_refused(&sample, size, 1, 1, "damaged");
    }
    struct error error = {0};
    assert_null(recording_open("no-such-recording", 1, 1, &error));
    assert_contains(error.text, "no-such-recording: No such file");
}

TEST(a_wrong_header_or_index_is_refused)
{
    static const int64_t wrong[] = {INT64_MIN, -1, INT64_MAX};
    for (size_t at = 0; at < offsetof(struct file, series_time); at += sizeof(int64_t)) {
        for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
            struct file file = sample;
            memcpy((char *)&file + at, &wrong[i], sizeof(int64_t));
            assert_refused(&file, sizeof file, 2, 1, "/recording-");
        }
    }
    struct file overlapping = sample;
    overlapping.period_us = 30;
    assert_refused(&overlapping, sizeof overlapping, 1, 1, "damaged");
}

TEST(repeats_stay_within_range)
{
    assert_refused(&sample, sizeof sample, 0, 1, "repeat");
    assert_refused(&sample, sizeof sample, 1, 0, "repeat");
    assert_refused(&sample, sizeof sample, INT64_C(1) << 50U, 1, "repeat");
    assert_refused(&sample, sizeof sample, 1, INT32_MAX, "repeat");
    assert_refused(&sample, sizeof sample, INT64_C(1) << 40U, 500000000, "repeat");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slice_has_the_right_rows),
        cmocka_unit_test(ticks_agree_with_the_rows),
        cmocka_unit_test(series_and_last_agree_with_the_rows),
        cmocka_unit_test(a_short_or_missing_file_is_refused),
        cmocka_unit_test(a_wrong_header_or_index_is_refused),
        cmocka_unit_test(repeats_stay_within_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
