#include "delivery.h"

#include "hash.h"
#include "least.h"
#include "memory.h"

#include <math.h>
#include <stdlib.h>

struct arrival {
    int64_t slot;
    int64_t tick;
};

void delivery_delay(struct delivery *delivery, double share, double mean_lag)
{
    const double mean = mean_lag - 1;
    delivery->late_share = share;
    delivery->longest_lag = (int64_t)(mean_lag + 6 * sqrt(mean));
    delivery->lag_at_most = memory_zeroed((size_t)delivery->longest_lag + 1, sizeof(double));
    double log_chance = -mean; /* a logarithm, since exp(-mean) may be too small for a double */
    for (int64_t lag = 1; lag < delivery->longest_lag; lag++) {
        delivery->lag_at_most[lag] = delivery->lag_at_most[lag - 1] + exp(log_chance);
        log_chance += log(mean / (double)lag);
    }
}

void delivery_free(struct delivery *delivery)
{
    free(delivery->lag_at_most);
}

static int64_t lag_of(const struct delivery *delivery, uint64_t key, int64_t tick)
{
    const double chance = (double)(hash_at(key, (uint64_t)tick) >> 11U) * 0x1p-53;
    if (chance >= delivery->late_share) {
        return 0;
    }
    int64_t low = 1;
    for (int64_t high = delivery->longest_lag; low < high;) {
        const int64_t middle = (low + high) / 2;
        if (chance < delivery->lag_at_most[middle] * delivery->late_share) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static int64_t devices_of(const struct delivery *delivery, const struct source *source)
{
    return source->sensors / delivery->device_sensors;
}

int64_t delivery_batches(const struct delivery *delivery, const struct source *source)
{
    if (!delivery->timestamps) {
        return (delivery->rows - delivery->first_row - 1) / delivery->batch_size + 1;
    }
    const int64_t periods = (delivery->rows / source->sensors - 1) / delivery->timestamps + 1;
    return periods * devices_of(delivery, source);
}

int64_t delivery_ticks(const struct delivery *delivery, const struct source *source,
                       int64_t batches)
{
    if (batches >= delivery_batches(delivery, source)) {
        return source_whole_ticks(source, delivery->rows);
    }
    if (!delivery->timestamps) {
        return source_whole_ticks(source, delivery->first_row + batches * delivery->batch_size);
    }
    const int64_t slots = batches / devices_of(delivery, source) * delivery->timestamps;
    return slots - least(slots, delivery->longest_lag);
}

static void make_room(struct parcel *parcel, size_t rows)
{
    if (rows > parcel->capacity) {
        batch_free(&parcel->batch);
        parcel->capacity = rows + (parcel->capacity ? rows / 2 : 0);
        parcel->batch = batch_new(parcel->capacity);
    }
    parcel->batch.rows = 0;
}

static int compare_arrivals(const void *left, const void *right)
{
    const struct arrival *a = left;
    const struct arrival *b = right;
    const int64_t gap = a->slot != b->slot ? a->slot - b->slot : a->tick - b->tick;
    return (gap > 0) - (gap < 0);
}

static void fill_device(const struct delivery *delivery, const struct source *source, int64_t index,
                        struct parcel *out)
{
    const int64_t ticks = delivery->rows / source->sensors;
    const int64_t device = index % devices_of(delivery, source);
    const int64_t first = index / devices_of(delivery, source) * delivery->timestamps;
    const int64_t end = least(first + delivery->timestamps, ticks);
    const uint64_t key = hash_at(hash_mix64(source->seed), (uint64_t)device);

    size_t count = 0;
    for (int64_t tick = first - least(first, delivery->longest_lag); tick < end; tick++) {
        const int64_t slot = tick + lag_of(delivery, key, tick);
        if (slot >= first && (slot < end || end == ticks)) {
            out->arrivals = memory_grow(out->arrivals, &out->arrival_capacity, count + 1,
                                        sizeof *out->arrivals);
            out->arrivals[count++] = (struct arrival){slot, tick};
        }
    }
    if (delivery->longest_lag && count > 1) {
        qsort(out->arrivals, count, sizeof *out->arrivals, compare_arrivals);
    }
    const size_t sensors = (size_t)delivery->device_sensors;
    make_room(out, count * sensors);
    for (size_t i = 0; i < count; i++) {
        source_append(source, out->arrivals[i].tick, device * delivery->device_sensors, sensors,
                      &out->batch);
    }
}

void delivery_fill(const struct delivery *delivery, const struct source *source, int64_t index,
                   struct parcel *out)
{
    if (delivery->timestamps) {
        fill_device(delivery, source, index, out);
        return;
    }
    const int64_t first_row = delivery->first_row + index * delivery->batch_size;
    const size_t rows = (size_t)least(delivery->batch_size, delivery->rows - first_row);
    make_room(out, rows);
    source_fill(source, first_row, rows, &out->batch);
}

void parcel_free(struct parcel *parcel)
{
    batch_free(&parcel->batch);
    free(parcel->arrivals);
    *parcel = (struct parcel){0};
}
