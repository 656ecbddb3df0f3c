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
    return source_ticks_before(source, source_time(source, 0) + entry->window_us) + 1;
}

static bool coprime(int64_t a, int64_t b)
{
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* A stride near the golden section spreads each entry over a round; each round starts anywhere. */
static const struct mix_entry *pick_entry(const struct mix *mix, int64_t operation)
{
    int64_t total = mix->entries[0].weight;
    for (size_t i = 1; i < mix->entry_count; i++) {
        total += mix->entries[i].weight;
    }
    int64_t stride = total * 618 / 1000;
    while (!coprime(stride, total)) {
        stride++;
    }
    struct stream rounds = {.key = ~mix->key, .counter = (uint64_t)(operation / total)};
    int64_t pick = (operation % total * stride + below(&rounds, total)) % total;
    const struct mix_entry *entry = mix->entries;
    for (; pick >= entry->weight; entry++) {
        pick -= entry->weight;
    }
    return entry;
}

static void pick_window(struct stream *stream, const struct mix_entry *entry,
                        const struct source *source, int64_t ticks, struct query *query)
{
    const int64_t newest_us = source_time(source, ticks > 0 ? ticks - 1 : 0);
    const int64_t latest_start_us = newest_us - entry->window_us;
    const int64_t end = source_ticks_before(source, latest_start_us + 1);
    int64_t first =
        entry->recent_us ? source_ticks_before(source, latest_start_us - entry->recent_us) : 0;
    first = first < end || !end ? first : end - 1;

    query->from_us = source_time(source, first + below(stream, end ? end - first : 1));
    query->to_us = query->from_us + entry->window_us;
    if (entry->aligned) {
        query->from_us -= query->from_us % query->bucket_us;
        query->to_us = query->from_us + entry->window_us - 1;
    } else if (query->unbounded) {
        query->from_us = source_time(source, 0);
        query->to_us = newest_us;
        /* Rows that are still on their way would make any other answer a matter of chance. */
        query->unbounded = ticks == source->ticks || query_is_latest(query);
    }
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
    /* Stored runs drew their parameters from the stream's second number on. */
    struct stream stream = {.key = hash_at(mix->key, (uint64_t)operation), .counter = 1};
    out->entry = pick_entry(mix, operation);
    out->query = out->entry->shape;
    pick_window(&stream, out->entry, source, ticks, &out->query);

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
