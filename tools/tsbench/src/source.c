#include "source.h"

#include "hash.h"

/* The loader picks a clone for the processor at hand, before a sanitizer's runtime is up. */
#if defined(__x86_64__) && !defined(TSBENCH_NO_CLONES)
#define VECTOR_CLONES __attribute__((target_clones("avx2", "default")))
#else
#define VECTOR_CLONES
#endif

/* Only 32-bit arithmetic depends on the sensor, so a loop over sensors vectorises. */
static inline double value_at(uint64_t tick_key, uint32_t sensor)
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
        values[i] = value_at(tick_key, first_sensor + i);
    }
}

int64_t source_rows(const struct source *source)
{
    return source->sensors * source->ticks;
}

void source_fill(const struct source *source, int64_t first_row, size_t rows, struct batch *out)
{
    int64_t tick = first_row / source->sensors;
    int64_t sensor = first_row % source->sensors;
    for (size_t done = 0; done < rows; tick++, sensor = 0) {
        const size_t rest_of_tick = (size_t)(source->sensors - sensor);
        const size_t run = rows - done < rest_of_tick ? rows - done : rest_of_tick;
        fill_tick(hash_at(source->seed, (uint64_t)tick),
                  source->start_us + tick * source->interval_us, (uint32_t)sensor, (uint32_t)run,
                  out->time_us + done, out->sensor + done, out->value + done);
        done += run;
    }
    out->rows = rows;
}

void source_series(const struct source *source, int64_t sensor, int64_t from_us, int64_t to_us,
                   source_visitor *visit, void *context)
{
    if (sensor < 0 || sensor >= source->sensors) {
        return;
    }
    int64_t tick = 0;
    if (from_us > source->start_us) {
        tick = (from_us - source->start_us - 1) / source->interval_us + 1;
    }
    for (; tick < source->ticks; tick++) {
        const int64_t time_us = source->start_us + tick * source->interval_us;
        if (time_us > to_us) {
            break;
        }
        visit(context, time_us, value_at(hash_at(source->seed, (uint64_t)tick), (uint32_t)sensor));
    }
}
