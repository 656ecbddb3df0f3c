/* A line of answers.jsonl: a query, the verdict on it, and what the database answered. */
#ifndef TSBENCH_TRANSCRIPT_H
#define TSBENCH_TRANSCRIPT_H

#include "draw.h"
#include "status.h"

#include <stdio.h>

struct exchange {
    int64_t operation;
    struct draw draw;
    struct buffer statement;
    struct answer answer;
    json_t *texts; /* the rows of a user's own statement, as `exec` gave them */
    enum status status;
    struct error problem;
};

void transcript_add(FILE *out, const struct exchange *exchange);

#endif
