#include "draw.h"

#include "hash.h"
#include "memory.h"

#include <stdlib.h>
#include <string.h>

struct stream {
    uint64_t key;
    uint64_t counter;
};

/* Bounds are far below 2^64, so the remainder's bias cannot be seen. */
static int64_t below(struct stream *stream, int64_t bound)
{
    return (int64_t)(hash_at(stream->key, stream->counter++) % (uint64_t)bound);
}

static int64_t window_ticks(const struct mix_entry *entry, const struct source *source)
{
    return (entry->window_us + source->interval_us - 1) / source->interval_us + 1;
}

static const struct mix_entry *pick_entry(const struct mix *mix, struct stream *stream)
{
    int64_t total = mix->entries[0].weight;
    for (size_t i = 1; i < mix->entry_count; i++) {
        total += mix->entries[i].weight;
    }
    const struct mix_entry *entry = mix->entries;
    for (int64_t pick = below(stream, total); pick >= entry->weight; entry++) {
        pick -= entry->weight;
    }
    return entry;
}

/* Floyd's sampling, kept in ascending order: every subset is equally likely. */
static void pick_sensors(struct stream *stream, int64_t sensors, size_t count, int64_t *out)
{
    for (size_t have = 0; have < count; have++) {
        const int64_t highest = sensors - (int64_t)(count - have);
        const int64_t pick = below(stream, highest + 1);
        size_t at = have;
        while (at > 0 && out[at - 1] > pick) {
            at--;
        }
        if (at > 0 && out[at - 1] == pick) {
            out[have] = highest;
        } else {
            memmove(out + at + 1, out + at, (have - at) * sizeof *out);
            out[at] = pick;
        }
    }
}

int64_t draw_ticks_needed(const struct mix *mix, const struct source *source)
{
    int64_t most = 0;
    for (size_t i = 0; i < mix->entry_count; i++) {
        const int64_t ticks = window_ticks(&mix->entries[i], source);
        most = ticks > most ? ticks : most;
    }
    return most < source->ticks ? most : source->ticks;
}

void draw_query(const struct mix *mix, const struct source *source, int64_t operation,
                int64_t ticks, struct draw *out)
{
    struct stream stream = {.key = hash_at(mix->key, (uint64_t)operation)};
    out->entry = pick_entry(mix, &stream);
    out->query = out->entry->shape;

    const int64_t spare = ticks - window_ticks(out->entry, source);
    const int64_t first_tick = below(&stream, spare > 0 ? spare + 1 : 1);
    out->query.from_us = source->start_us + first_tick * source->interval_us;
    out->query.to_us = out->query.from_us + out->entry->window_us;

    if (!out->query.sensors) {
        const size_t count = out->query.sensor_count;
        out->sensors = memory_grow(out->sensors, &out->capacity, count, sizeof *out->sensors);
        pick_sensors(&stream, source->sensors, count, out->sensors);
        out->query.sensors = out->sensors;
    }
}

void draw_free(struct draw *draw)
{
    free(draw->sensors);
    *draw = (struct draw){0};
}
