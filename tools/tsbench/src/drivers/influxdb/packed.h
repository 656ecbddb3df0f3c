/* Turns MessagePack, as it arrives, into the events that yajl gives for JSON. */
#ifndef TSBENCH_INFLUXDB_PACKED_H
#define TSBENCH_INFLUXDB_PACKED_H

#include <stdbool.h>
#include <stdint.h>

#include <mpack.h>
#include <yajl/yajl_parse.h>

enum { PACKED_DEPTH = 16, PACKED_TEXT_SIZE = 1024 };

struct packed {
    const yajl_callbacks *events;
    void *context;
    mpack_tokbuf_t tokens;
    size_t depth;
    struct {
        uint64_t left; /* keys and values count alike */
        bool map;
    } open[PACKED_DEPTH];
    size_t text_left;
    size_t text_size; /* a longer text is cut */
    unsigned char text[PACKED_TEXT_SIZE];
};

/* Whether a reply that begins so is a small map, which JSON never is. */
static inline bool packed_starts(char first)
{
    return ((unsigned char)first & 0xf0U) == 0x80;
}

void packed_begin(struct packed *packed, const yajl_callbacks *events, void *context);

/* False if the bytes make no sense, or an event was refused. */
bool packed_feed(struct packed *packed, const char *bytes, size_t size);

#endif
