/* A user's own statement: its placeholders on the way out, and its cells on the way back. */
#ifndef TSBENCH_CUSTOM_H
#define TSBENCH_CUSTOM_H

#include "answer.h"
#include "buffer.h"
#include "error.h"

#include <jansson.h>

/*
 * Replaces `out` by the statement, with :from, :to and :sensors as the role's `spelling` has them.
 * :from_us, :to_us and :sensor (the first) are plain numbers. Quoted text is left alone.
 */
void custom_render(const char *statement, const json_t *spelling, const struct query *query,
                   struct buffer *out);

/* A cell from `exec` as a number if it is one, a time as microseconds, and else as it is. */
json_t *custom_cell(json_t *text);

/* Reads the rows of `exec` as the answer to a query, whatever their order. */
bool custom_answer(json_t *rows, const struct query *query, struct answer *out,
                   struct error *problem);

#endif
