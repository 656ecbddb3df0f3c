#include "check.h"

#include "checker.h"

#include <math.h>

/* Two ticks of three sensors, at 10 and 20; the values are the golden rows. */
static const struct source source = {
    .seed = 1, .sensors = 3, .ticks = 2, .start_us = 10, .interval_us = 10};
static const double A0 = 666960965, B0 = 1914011104, A1 = 336223318, B1 = 1764029804;
static const int64_t a_and_b[] = {0, 1};
static const int64_t b_and_a[] = {1, 0};

#define ROWS(...)                                                                                  \
    (struct answer_row[]){__VA_ARGS__},                                                            \
        sizeof((struct answer_row[]){__VA_ARGS__}) / sizeof(struct answer_row)

static bool accepts(const struct query *query, struct answer_row *rows, size_t count)
{
    struct error problem = {0};
    const bool right =
        checker_accepts(&source, query, &(struct answer){rows, count, count}, &problem);
    assert_true(right != error_is_set(&problem));
    return right;
}

static struct query of(enum function function)
{
    return (struct query){.sensors = a_and_b,
                          .sensor_count = 2,
                          .from_us = 10,
                          .to_us = 20,
                          .functions = {function},
                          .function_count = 1};
}

TEST(raw_rows_must_be_exact_whole_and_in_order)
{
    struct query raw = {.sensors = b_and_a,
                        .sensor_count = 2,
                        .from_us = 10,
                        .to_us = 21,
                        .exclusive = true,
                        .per_sensor = true};
    assert_true(accepts(&raw, ROWS({20, 0, {A1}}, {20, 1, {B1}})));
    assert_false(accepts(&raw, ROWS({20, 1, {B1}}, {20, 0, {A1}})));
    assert_false(accepts(&raw, ROWS({20, 0, {A1}})));
    assert_false(accepts(&raw, ROWS({20, 0, {A1}}, {20, 1, {B1}}, {20, 1, {B1}})));
    assert_false(accepts(&raw, ROWS({20, 0, {A1 + 0.5}}, {20, 1, {B1}})));
    assert_false(accepts(&raw, ROWS({20, 0, {NAN}}, {20, 1, {B1}})));
    assert_false(accepts(&raw, NULL, 0));
    raw.to_us = 20;
    assert_true(accepts(&raw, NULL, 0));
}

TEST(filter_order_and_limit)
{
    const struct query raw = {.sensors = a_and_b,
                              .sensor_count = 2,
                              .to_us = 99,
                              .per_sensor = true,
                              .filter = {true, A0, B0},
                              .descending = true,
                              .limit = 2};
    assert_true(accepts(&raw, ROWS({20, 1, {B1}}, {10, 0, {A0}})));
    assert_false(accepts(&raw, ROWS({20, 1, {B1}}, {10, 0, {A0}}, {10, 1, {B0}})));
}

TEST(an_aggregate_covers_every_sensor_within_its_tolerance)
{
    const double mean = (A0 + B0 + A1 + B1) / 4;
    const struct query avg = of(FUNCTION_AVG);
    assert_true(accepts(&avg, ROWS({0, 0, {mean + 1}})));
    assert_false(accepts(&avg, ROWS({0, 0, {mean + 3}})));
    assert_false(accepts(&avg, ROWS({0, 0, {(A0 + A1) / 2}})));

    const double squares =
        pow(A0 - mean, 2) + pow(B0 - mean, 2) + pow(A1 - mean, 2) + pow(B1 - mean, 2);
    const struct query stddev = of(FUNCTION_STDDEV);
    assert_true(accepts(&stddev, ROWS({0, 0, {sqrt(squares / 3)}})));
    assert_false(accepts(&stddev, ROWS({0, 0, {sqrt(squares / 4)}})));

    const struct query max = of(FUNCTION_MAX);
    assert_true(accepts(&max, ROWS({0, 0, {B0}})));
    assert_false(accepts(&max, ROWS({0, 0, {B0 + 0.001}})));
}

TEST(too_few_readings_give_no_row)
{
    struct query count = of(FUNCTION_COUNT);
    count.from_us = 11;
    count.to_us = 19;
    assert_true(accepts(&count, NULL, 0));
    assert_false(accepts(&count, ROWS({0, 0, {0}})));

    struct query stddev = of(FUNCTION_STDDEV);
    stddev.sensor_count = 1;
    stddev.to_us = 10;
    assert_true(accepts(&stddev, NULL, 0));
}

TEST(buckets_align_to_the_epoch_and_their_width_matters)
{
    struct query sum = of(FUNCTION_SUM);
    sum.bucket_us = 7;
    assert_true(accepts(&sum, ROWS({7, 0, {A0 + B0}}, {14, 0, {A1 + B1}})));
    assert_false(accepts(&sum, ROWS({10, 0, {A0 + B0}}, {17, 0, {A1 + B1}})));
    assert_false(accepts(&sum, ROWS({0, 0, {A0 + B0 + A1 + B1}})));
}

TEST(a_difference_is_the_first_sensor_minus_the_second)
{
    struct query difference = of(FUNCTION_AVG);
    difference.sensors = b_and_a;
    difference.difference = true;
    difference.bucket_us = 10;
    assert_true(accepts(&difference, ROWS({10, 0, {B0 - A0}}, {20, 0, {B1 - A1}})));
    assert_false(accepts(&difference, ROWS({10, 0, {A0 - B0}}, {20, 0, {A1 - B1}})));
    difference.filter = (struct range){true, A0, B0};
    assert_true(accepts(&difference, ROWS({10, 0, {B0 - A0}})));
}

TEST(out_of_range_keeps_buckets_strictly_outside)
{
    const struct query query = {.sensors = a_and_b,
                                .sensor_count = 1,
                                .to_us = 99,
                                .bucket_us = 10,
                                .functions = {FUNCTION_MAX, FUNCTION_MIN},
                                .function_count = 2,
                                .outside = {true, A1 + 1, A0}};
    assert_true(accepts(&query, ROWS({20, 0, {A1, A1}})));
    /* What swapped bounds would return. */
    assert_false(accepts(&query, ROWS({10, 0, {A0, A0}}, {20, 0, {A1, A1}})));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raw_rows_must_be_exact_whole_and_in_order),
        cmocka_unit_test(filter_order_and_limit),
        cmocka_unit_test(an_aggregate_covers_every_sensor_within_its_tolerance),
        cmocka_unit_test(too_few_readings_give_no_row),
        cmocka_unit_test(buckets_align_to_the_epoch_and_their_width_matters),
        cmocka_unit_test(a_difference_is_the_first_sensor_minus_the_second),
        cmocka_unit_test(out_of_range_keeps_buckets_strictly_outside),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
