#include "source.h"

#include "hash.h"

/* The loader picks a clone for the processor at hand, before a sanitizer's runtime is up. */
#if defined(__x86_64__) && !defined(TSBENCH_NO_CLONES)
#define VECTOR_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define VECTOR_CLONES
#endif

/* Only 32-bit arithmetic depends on the sensor, so a loop over sensors vectorises. */
static inline double uniform_at(uint64_t tick_key, uint32_t sensor)
{
    const uint32_t mixed = hash_mix32(sensor + (uint32_t)tick_key);
    return (int32_t)(hash_mix32(mixed ^ (uint32_t)(tick_key >> 32U)) >> 1U);
}

VECTOR_CLONES static void fill_tick(uint64_t tick_key, int64_t time_us, uint32_t first_sensor,
                                    uint32_t rows, int64_t *restrict times,
                                    int64_t *restrict sensors, double *restrict values)
{
    for (uint32_t i = 0; i < rows; i++) {
        times[i] = time_us;
        sensors[i] = first_sensor + i;
        values[i] = uniform_at(tick_key, first_sensor + i);
    }
}

static double value_at(const struct source *source, int64_t sensor, int64_t tick)
{
    if (source->waveform == WAVEFORM_UNIFORM) {
        return uniform_at(hash_at(source->seed, (uint64_t)tick), (uint32_t)sensor);
    }
    return waveform_value(source->waveform, source->seed, sensor, tick,
                          source_time(source, tick) - source->start_us);
}

static int64_t burst_of(const struct source *source)
{
    return source->burst > 1 ? source->burst : 1;
}

int64_t source_rows(const struct source *source)
{
    return source->recording ? recording_rows(source->recording) : source->sensors * source->ticks;
}

int64_t source_time(const struct source *source, int64_t tick)
{
    if (source->recording) {
        return recording_time(source->recording, tick);
    }
    if (source->burst <= 1) {
        return source->start_us + tick * source->interval_us;
    }
    return source->start_us + tick / source->burst * source->interval_us +
           tick % source->burst * source->gap_us;
}

int64_t source_ticks_before(const struct source *source, int64_t time_us)
{
    if (source->recording) {
        return recording_ticks_before(source->recording, time_us);
    }
    if (time_us <= source->start_us) {
        return 0;
    }
    if (time_us > source_time(source, source->ticks - 1)) {
        return source->ticks;
    }
    const int64_t burst = burst_of(source);
    const int64_t elapsed = time_us - source->start_us - 1;
    const int64_t begun = burst > 1 ? elapsed % source->interval_us / source->gap_us + 1 : 1;
    return elapsed / source->interval_us * burst + (begun < burst ? begun : burst);
}

int64_t source_whole_ticks(const struct source *source, int64_t rows)
{
    return source->recording ? recording_whole_ticks(source->recording, rows)
                             : rows / source->sensors;
}

void source_append(const struct source *source, int64_t tick, int64_t first_sensor, size_t rows,
                   struct batch *out)
{
    const size_t at = out->rows;
    fill_tick(hash_at(source->seed, (uint64_t)tick), source_time(source, tick),
              (uint32_t)first_sensor, (uint32_t)rows, out->time_us + at, out->sensor + at,
              out->value + at);
    out->rows += rows;
    for (size_t i = at; source->waveform != WAVEFORM_UNIFORM && i < out->rows; i++) {
        out->value[i] = value_at(source, out->sensor[i], tick);
    }
}

void source_fill(const struct source *source, int64_t first_row, size_t rows, struct batch *out)
{
    if (source->recording) {
        recording_fill(source->recording, first_row, rows, out);
        return;
    }
    int64_t tick = first_row / source->sensors;
    int64_t sensor = first_row % source->sensors;
    for (out->rows = 0; out->rows < rows; tick++, sensor = 0) {
        const size_t rest_of_tick = (size_t)(source->sensors - sensor);
        const size_t left = rows - out->rows;
        source_append(source, tick, sensor, left < rest_of_tick ? left : rest_of_tick, out);
    }
}

void source_series(const struct source *source, int64_t sensor, int64_t from_us, int64_t to_us,
                   source_visitor *visit, void *context)
{
    if (sensor < 0 || sensor >= source->sensors) {
        return;
    }
    if (source->recording) {
        recording_series(source->recording, sensor, from_us, to_us, visit, context);
        return;
    }
    for (int64_t tick = source_ticks_before(source, from_us); tick < source->ticks; tick++) {
        const int64_t time_us = source_time(source, tick);
        if (time_us > to_us) {
            break;
        }
        visit(context, time_us, value_at(source, sensor, tick));
    }
}

bool source_last(const struct source *source, int64_t sensor, int64_t to_us, int64_t *time_us,
                 double *value)
{
    if (sensor < 0 || sensor >= source->sensors) {
        return false;
    }
    if (source->recording) {
        return recording_last(source->recording, sensor, to_us, time_us, value);
    }
    const int64_t ticks = source_ticks_before(source, to_us < INT64_MAX ? to_us + 1 : to_us);
    if (ticks) {
        *time_us = source_time(source, ticks - 1);
        *value = value_at(source, sensor, ticks - 1);
    }
    return ticks > 0;
}

bool source_holds(const struct source *source, int64_t time_us, int64_t sensor, double value)
{
    int64_t true_time;
    double true_value;
    return source_last(source, sensor, time_us, &true_time, &true_value) && true_time == time_us &&
           true_value == value;
}
