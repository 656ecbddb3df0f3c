#include "check.h"

#include "delivery.h"
#include "digest.h"

#include <math.h>

enum { SENSORS = 6, TICKS = 4000, DEVICE_SENSORS = 2 };

static const struct source source = {
    .seed = 1, .sensors = SENSORS, .ticks = TICKS, .interval_us = 1, .waveform = WAVEFORM_WALK};

static struct delivery by_device(int64_t timestamps)
{
    return (struct delivery){.rows = (int64_t)SENSORS * TICKS,
                             .timestamps = timestamps,
                             .device_sensors = DEVICE_SENSORS};
}

/* Also holds the count of complete ticks against what has really been delivered. */
static void assert_delivers_every_row(const struct delivery *delivery)
{
    static int seen[TICKS];
    memset(seen, 0, sizeof seen);
    struct digest digest = {0};
    struct parcel parcel = {0};
    int64_t whole = 0;
    for (int64_t k = 0; k < delivery_batches(delivery, &source); k++) {
        delivery_fill(delivery, &source, k, &parcel);
        const struct batch *batch = &parcel.batch;
        for (size_t i = 0; i < batch->rows; i++) {
            assert_int_equal(batch->sensor[i] / DEVICE_SENSORS, k % (SENSORS / DEVICE_SENSORS));
            digest_add(&digest, batch->time_us[i], batch->sensor[i], batch->value[i]);
            seen[batch->time_us[i]]++;
        }
        while (whole < TICKS && seen[whole] == SENSORS) {
            whole++;
        }
        const int64_t claimed = delivery_ticks(delivery, &source, k + 1);
        assert_in_range(whole - claimed, 0, delivery->longest_lag);
    }
    const struct digest wanted = digest_of_source(&source, delivery->rows);
    assert_memory_equal(&digest, &wanted, sizeof wanted);
    parcel_free(&parcel);
}

TEST(devices_and_lateness_only_reorder)
{
    static const int64_t sizes[] = {1, 7, 100, TICKS + 1};
    static const double lags[] = {0, 1, 2.5, 900};
    for (size_t size = 0; size < 4; size++) {
        for (size_t lag = 0; lag < (size ? 4 : 3); lag++) {
            struct delivery delivery = by_device(sizes[size]);
            if (lag) {
                delivery_delay(&delivery, lag == 1 ? 1 : 0.2, lags[lag]);
            }
            assert_delivers_every_row(&delivery);
            delivery_free(&delivery);
        }
    }
}

TEST(a_fifth_is_late_by_a_poisson_lag)
{
    struct delivery delivery = by_device(1);
    delivery_delay(&delivery, 0.2, 30);
    struct parcel parcel = {0};
    double rows = 0;
    double late = 0;
    double sum = 0;
    double squares = 0;
    for (int64_t slot = 100; slot < TICKS - 1; slot++) {
        delivery_fill(&delivery, &source, slot * (SENSORS / DEVICE_SENSORS), &parcel);
        for (size_t i = 0; i < parcel.batch.rows; i++) {
            const double lag = (double)(slot - parcel.batch.time_us[i]);
            rows++;
            late += lag > 0;
            sum += lag;
            squares += lag * lag;
        }
    }
    assert_true(fabs(late / rows - 0.2) < 0.02);
    assert_true(fabs(sum / late - 30) < 1);
    assert_true(fabs(squares / late - sum * sum / late / late - 29) < 5);
    parcel_free(&parcel);
    delivery_free(&delivery);
}

TEST(a_load_goes_on_from_a_row)
{
    const struct delivery delivery = {.first_row = 10, .rows = 25, .batch_size = 4};
    struct parcel parcel = {0};
    assert_int_equal(delivery_batches(&delivery, &source), 4);
    delivery_fill(&delivery, &source, 3, &parcel);
    assert_int_equal(parcel.batch.rows, 3);
    assert_int_equal(parcel.batch.time_us[0] * SENSORS + parcel.batch.sensor[0], 22);
    assert_int_equal(delivery_ticks(&delivery, &source, 0), 1);
    assert_int_equal(delivery_ticks(&delivery, &source, 2), 3);
    parcel_free(&parcel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_and_lateness_only_reorder),
        cmocka_unit_test(a_fifth_is_late_by_a_poisson_lag),
        cmocka_unit_test(a_load_goes_on_from_a_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
