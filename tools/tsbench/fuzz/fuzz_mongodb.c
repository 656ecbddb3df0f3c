/* MongoDB's replies: a piece for each command, with a BSON document. */
#include "fuzz.h"

#include <mongoc/mongoc.h>
#include <stdlib.h>

bool serve_command(mongoc_client_t *client, const char *database, const bson_t *command,
                   const mongoc_read_prefs_t *preferences, const bson_t *options, bson_t *reply,
                   bson_error_t *error) __asm__("__wrap_mongoc_client_command_with_opts");

bool serve_command(mongoc_client_t *client, const char *database, const bson_t *command,
                   const mongoc_read_prefs_t *preferences, const bson_t *options, bson_t *reply,
                   bson_error_t *error)
{
    (void)client, (void)database, (void)command, (void)preferences, (void)options;
    size_t size;
    char *piece = fuzz_piece(&size);
    bson_t document;
    const bool whole = piece && bson_init_static(&document, (uint8_t *)piece, size);
    if (whole) {
        bson_copy_to(&document, reply);
    } else {
        bson_init(reply);
        bson_set_error(error, MONGOC_ERROR_PROTOCOL, MONGOC_ERROR_PROTOCOL_INVALID_REPLY,
                       "the reply is cut off");
    }
    free(piece);
    return whole;
}

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"{\"serverStatus\": 1}", NULL};
    return fuzz_logged_in("mongodb", statements, data, size);
}
