#include "packed.h"

#include <string.h>

void packed_begin(struct packed *packed, const yajl_callbacks *events, void *context)
{
    packed->events = events;
    packed->context = context;
    packed->depth = packed->text_left = 0;
    mpack_tokbuf_init(&packed->tokens);
}

/* Closes every map and array that has all its items. */
static bool close_full(struct packed *packed)
{
    while (packed->depth && packed->open[packed->depth - 1].left == 0) {
        const bool map = packed->open[--packed->depth].map;
        if (!(map ? packed->events->yajl_end_map
                  : packed->events->yajl_end_array)(packed->context)) {
            return false;
        }
    }
    return true;
}

static bool end_text(struct packed *packed)
{
    const bool key = packed->depth && packed->open[packed->depth - 1].map &&
                     packed->open[packed->depth - 1].left % 2;
    return (key ? packed->events->yajl_map_key
                : packed->events->yajl_string)(packed->context, packed->text, packed->text_size);
}

static bool add_text(struct packed *packed, const mpack_token_t *chunk)
{
    const size_t room = PACKED_TEXT_SIZE - packed->text_size;
    const size_t size = chunk->length < room ? chunk->length : room;
    memcpy(packed->text + packed->text_size, chunk->data.chunk_ptr, size);
    packed->text_size += size;
    packed->text_left -= chunk->length;
    return packed->text_left || end_text(packed);
}

static bool open_container(struct packed *packed, const mpack_token_t *token)
{
    const bool map = token->type == MPACK_TOKEN_MAP;
    if (packed->depth == PACKED_DEPTH) {
        return false;
    }
    packed->open[packed->depth].map = map;
    packed->open[packed->depth++].left = (uint64_t)token->length * (map ? 2 : 1);
    return (map ? packed->events->yajl_start_map
                : packed->events->yajl_start_array)(packed->context);
}

static bool take(struct packed *packed, const mpack_token_t *token)
{
    const yajl_callbacks *events = packed->events;
    if (token->type != MPACK_TOKEN_CHUNK && packed->depth) {
        packed->open[packed->depth - 1].left--;
    }
    switch (token->type) {
    case MPACK_TOKEN_NIL:
        return events->yajl_null(packed->context);
    case MPACK_TOKEN_BOOLEAN:
        return events->yajl_boolean(packed->context, token->data.value.lo != 0);
    case MPACK_TOKEN_UINT:
        return events->yajl_integer(packed->context, (long long)mpack_unpack_uint(*token));
    case MPACK_TOKEN_SINT:
        return events->yajl_integer(packed->context, mpack_unpack_sint(*token));
    case MPACK_TOKEN_FLOAT:
        return events->yajl_double(packed->context, mpack_unpack_float_fast(*token));
    case MPACK_TOKEN_ARRAY:
    case MPACK_TOKEN_MAP:
        return open_container(packed, token);
    case MPACK_TOKEN_CHUNK:
        return add_text(packed, token);
    default:
        packed->text_size = 0;
        packed->text_left = token->length;
        return packed->text_left || end_text(packed);
    }
}

bool packed_feed(struct packed *packed, const char *bytes, size_t size)
{
    while (size) {
        mpack_token_t token;
        const int status = mpack_read(&packed->tokens, &bytes, &size, &token);
        if (status == MPACK_EOF) {
            return true;
        }
        if (status != MPACK_OK || !take(packed, &token) ||
            (!packed->text_left && !close_full(packed))) {
            return false;
        }
    }
    return true;
}
