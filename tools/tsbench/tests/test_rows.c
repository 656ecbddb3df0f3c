#include "check.h"

#include "decimal.h"
#include "digest.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const struct source source = {
    .seed = 1, .sensors = 3, .ticks = 50, .start_us = 1640995200000000, .interval_us = 1000000};

/* Stored runs can be repeated only while these hold. */
TEST(golden_rows)
{
    static const double values[] = {666960965, 1914011104, 1325301832,
                                    336223318, 1764029804, 54553848};
    struct batch batch = batch_new(6);
    source_fill(&source, 0, 6, &batch);
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(batch.time_us[i], source.start_us + (i < 3 ? 0 : 1000000));
        assert_int_equal(batch.sensor[i], i % 3);
        assert_true(batch.value[i] == values[i]);
    }
    batch_free(&batch);
}

TEST(rows_do_not_depend_on_batches)
{
    const struct digest whole = digest_of_source(&source, 150);
    for (size_t size = 1; size <= 150; size++) {
        struct digest parts = {0};
        struct batch batch = batch_new(size);
        for (size_t first = 0; first < 150; first += size) {
            source_fill(&source, (int64_t)first, first + size > 150 ? 150 - first : size, &batch);
            for (size_t i = 0; i < batch.rows; i++) {
                digest_add(&parts, batch.time_us[i], batch.sensor[i], batch.value[i]);
            }
        }
        assert_memory_equal(&parts, &whole, sizeof whole);
        batch_free(&batch);
    }
}

static void remember(void *context, int64_t time_us, double value)
{
    struct batch *seen = context;
    seen->time_us[seen->rows] = time_us;
    seen->value[seen->rows++] = value;
}

/* 2.88 billion is the paper's size; the others pass 2^32 rows and 2^32 ticks. */
TEST(writers_and_checker_agree_far_into_a_dataset)
{
    const struct source huge = {.seed = 7,
                                .sensors = 100000,
                                .ticks = INT64_C(9000000000),
                                .start_us = 5,
                                .interval_us = 1000};
    static const int64_t rows[] = {INT64_C(2879999999), INT64_C(4294967301),
                                   INT64_C(899999999999999)};
    struct batch written = batch_new(1);
    struct batch seen = batch_new(1);
    for (size_t i = 0; i < 3; i++) {
        source_fill(&huge, rows[i], 1, &written);
        assert_int_equal(written.sensor[0], rows[i] % 100000);
        assert_int_equal(written.time_us[0], 5 + rows[i] / 100000 * 1000);
        seen.rows = 0;
        source_series(&huge, written.sensor[0], written.time_us[0] - 999, written.time_us[0] + 999,
                      remember, &seen);
        assert_int_equal(seen.rows, 1);
        assert_int_equal(seen.time_us[0], written.time_us[0]);
        assert_true(seen.value[0] == written.value[0]);
    }
    batch_free(&written);
    batch_free(&seen);
}

static uint64_t sum_of(int64_t t1, int64_t s1, double v1, int64_t t2, int64_t s2, double v2)
{
    struct digest digest = {0};
    digest_add(&digest, t1, s1, v1);
    digest_add(&digest, t2, s2, v2);
    return digest.sum;
}

TEST(digest_sees_what_sums_of_columns_miss)
{
    const uint64_t right = sum_of(10, 1, 5, 20, 2, 7);
    assert_int_equal(sum_of(20, 2, 7, 10, 1, 5), right);
    assert_int_not_equal(sum_of(10, 1, 7, 20, 2, 5), right); /* values swapped */
    assert_int_not_equal(sum_of(10, 2, 5, 20, 1, 7), right); /* sensors swapped */
    assert_int_not_equal(sum_of(20, 1, 5, 10, 2, 7), right); /* times swapped */
    assert_int_not_equal(sum_of(10, 1, 6, 20, 2, 6), right); /* the same total */
    assert_int_not_equal(sum_of(10, 1, 5, 10, 1, 5), right); /* one lost, one doubled */
}

static void assert_prints(uint64_t n)
{
    char expected[DECIMAL_ROOM];
    char got[DECIMAL_ROOM];
    snprintf(expected, sizeof expected, "%" PRIu64, n);
    *decimal_put(got, n) = '\0';
    assert_string_equal(got, expected);
}

TEST(decimal_matches_printf)
{
    for (uint64_t n = 0; n < 100000; n++) {
        assert_prints(n);
        assert_prints(n * 10001);
        assert_prints(hash_at(1, n) >> (n % 64));
    }
    for (uint64_t power = 1, digits = 0; digits < 20; power *= 10, digits++) {
        assert_prints(power - 1);
        assert_prints(power);
    }
    assert_prints(UINT64_MAX);
}

TEST(bursts_keep_times_and_ticks_in_step)
{
    const struct source bursts = {
        .sensors = 1, .ticks = 9, .start_us = 50, .interval_us = 100, .burst = 3, .gap_us = 7};
    static const int64_t times[] = {50, 57, 64, 150, 157, 164, 250, 257, 264};
    for (int64_t time = 0, before = 0; time < 400; time++) {
        assert_int_equal(source_ticks_before(&bursts, time), before);
        if (before < 9 && times[before] == time) {
            assert_int_equal(source_time(&bursts, before++), time);
        }
    }
}

TEST(golden_waveforms)
{
    static const uint64_t sums[WAVEFORM_KINDS] = {
        UINT64_C(0x2a91f2c706adc02c), UINT64_C(0xdca9764001d3507d), UINT64_C(0x69bc9ab3bd16ed86),
        UINT64_C(0x403ab1f26bdb8380), UINT64_C(0x61e4e679fd95fcdd),
    };
    for (int kind = 0; kind < WAVEFORM_KINDS; kind++) {
        const struct source shaped = {.seed = 1,
                                      .sensors = 5,
                                      .ticks = 2000,
                                      .interval_us = 1000,
                                      .waveform = (enum waveform)kind};
        assert_int_equal(digest_of_source(&shaped, 10000).sum, sums[kind]);
    }
}

TEST(any_value_reads_back_from_its_text)
{
    char text[DECIMAL_REAL_ROOM + 1];
    for (uint64_t i = 0; i < 30000; i++) {
        const uint64_t bits = hash_at(3, i);
        double value = (double)(int32_t)bits / (i % 2 ? 100 : 1e6);
        if (i % 3 == 0) {
            memcpy(&value, &bits, sizeof value);
        }
        if (isfinite(value)) {
            *decimal_put_real(text, value) = '\0';
            assert_true(strtod(text, NULL) == value);
        }
    }
    *decimal_put_real(text, -20.5) = '\0';
    assert_string_equal(text, "-20.5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(golden_rows),
        cmocka_unit_test(rows_do_not_depend_on_batches),
        cmocka_unit_test(writers_and_checker_agree_far_into_a_dataset),
        cmocka_unit_test(digest_sees_what_sums_of_columns_miss),
        cmocka_unit_test(decimal_matches_printf),
        cmocka_unit_test(bursts_keep_times_and_ticks_in_step),
        cmocka_unit_test(golden_waveforms),
        cmocka_unit_test(any_value_reads_back_from_its_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
