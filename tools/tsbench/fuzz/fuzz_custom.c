/* A user's own statement; then a NUL, and the rows that a server gave for it, as JSON. */
#include "fuzz.h"

#include "custom.h"

#include <stdlib.h>
#include <string.h>

bool fuzz_one(const char *data, size_t size)
{
    const struct query query = {
        .sensors = (int64_t[]){0, 1},
        .sensor_count = 2,
        .to_us = 1000,
        .per_sensor = true,
    };
    char *statement = strndup(data, size);
    json_t *spelling = json_pack("{ss ss}", "time", "'{iso}'", "sensors", "({all})");
    struct buffer rendered = {0};
    custom_render(statement, spelling, &query, &rendered);

    const size_t used = strlen(statement) + 1;
    json_t *rows = used < size ? json_loadb(data + used, size - used, 0, NULL) : NULL;
    struct answer answer = {0};
    const bool ok = rows && custom_answer(rows, &query, &answer, &(struct error){0});
    answer_free(&answer);
    json_decref(rows);
    buffer_free(&rendered);
    json_decref(spelling);
    free(statement);
    return ok;
}
