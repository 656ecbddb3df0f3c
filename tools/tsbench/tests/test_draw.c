#include "check.h"

#include "draw.h"

#include <stdbool.h>

static const struct source source = {
    .sensors = 6, .ticks = 10, .start_us = 1000, .interval_us = 10};

TEST(windows_start_on_a_tick_and_reach_both_ends_of_the_data)
{
    struct mix_entry entry = {.weight = 1, .window_us = 25, .shape = {.sensor_count = 1}};
    const struct mix mix = {.key = 5, .entries = &entry, .entry_count = 1};
    struct draw draw = {0};
    bool started[7] = {0};
    for (int64_t operation = 0; operation < 500; operation++) {
        draw_query(&mix, &source, operation, source.ticks, &draw);
        assert_int_equal(draw.query.from_us % 10, 0);
        assert_int_equal(draw.query.to_us, draw.query.from_us + 25);
        assert_in_range(draw.query.from_us, 1000, 1090 - 25);
        started[(draw.query.from_us - 1000) / 10] = true;
    }
    assert_null(memchr(started, false, sizeof started));
    assert_int_equal(draw_ticks_needed(&mix, &source), 4);
    draw_query(&mix, &source, 0, 4, &draw);
    assert_int_equal(draw.query.from_us, 1000);
    draw_free(&draw);
}

TEST(sensors_are_distinct_and_equally_likely)
{
    struct mix_entry entry = {.weight = 1, .shape = {.sensor_count = 4}};
    const struct mix mix = {.key = 5, .entries = &entry, .entry_count = 1};
    struct draw draw = {0};
    int picks[6] = {0};
    for (int64_t operation = 0; operation < 6000; operation++) {
        draw_query(&mix, &source, operation, source.ticks, &draw);
        for (size_t i = 0; i < 4; i++) {
            assert_in_range(draw.query.sensors[i], i ? draw.query.sensors[i - 1] + 1 : 0, 5);
            picks[draw.query.sensors[i]]++;
        }
    }
    for (size_t sensor = 0; sensor < 6; sensor++) {
        assert_in_range(picks[sensor], 3850, 4150);
    }
    draw_free(&draw);
}

TEST(a_mix_follows_its_weights)
{
    struct mix_entry entries[] = {{.weight = 1, .shape = {.sensor_count = 1}},
                                  {.weight = 3, .shape = {.sensor_count = 1}}};
    const struct mix mix = {.key = 5, .entries = entries, .entry_count = 2};
    struct draw draw = {0};
    int first = 0;
    for (int64_t operation = 0; operation < 4000; operation++) {
        draw_query(&mix, &source, operation, source.ticks, &draw);
        first += draw.entry == entries;
    }
    assert_in_range(first, 900, 1100);
    draw_free(&draw);
}

TEST(every_round_of_a_mix_has_its_exact_proportions)
{
    struct mix_entry entries[3] = {{.weight = 96}, {.weight = 3}, {.weight = 1}};
    const struct mix mix = {.key = 5, .entries = entries, .entry_count = 3};
    struct draw draw = {0};
    int64_t picks[3] = {0};
    for (int64_t operation = 0; operation < 1000; operation++) {
        draw_query(&mix, &source, operation, source.ticks, &draw);
        picks[draw.entry - entries]++;
        for (size_t i = 0; operation % 100 == 99 && i < 3; i++) {
            assert_int_equal(picks[i], entries[i].weight * (operation + 1) / 100);
        }
    }
    draw_free(&draw);
}

TEST(recent_and_aligned_windows)
{
    struct mix_entry entry = {.weight = 1, .window_us = 30, .recent_us = 10};
    const struct mix mix = {.key = 5, .entries = &entry, .entry_count = 1};
    struct draw draw = {0};
    for (int64_t operation = 0; operation < 100; operation++) {
        entry.aligned = operation % 2;
        entry.shape.bucket_us = 15;
        draw_query(&mix, &source, operation, source.ticks, &draw);
        assert_in_range(draw.query.to_us, entry.aligned ? 1079 : 1080, 1090);
        assert_int_equal(draw.query.from_us % (entry.aligned ? 15 : 10), 0);
        assert_int_equal(draw.query.to_us - draw.query.from_us, 30 - entry.aligned);
    }
    draw_free(&draw);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_start_on_a_tick_and_reach_both_ends_of_the_data),
        cmocka_unit_test(sensors_are_distinct_and_equally_likely),
        cmocka_unit_test(a_mix_follows_its_weights),
        cmocka_unit_test(every_round_of_a_mix_has_its_exact_proportions),
        cmocka_unit_test(recent_and_aligned_windows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
