/*
 * Answers wait in a scratch file while the clock runs. Afterwards each is checked and written to
 * answers.jsonl, so checking costs the timed window nothing and memory stays flat.
 */
#ifndef TSBENCH_JOURNAL_H
#define TSBENCH_JOURNAL_H

#include "point.h"
#include "progress.h"

#include <stdio.h>

struct journal {
    FILE *scratch;
};

/* Enough to draw the query again. */
struct journal_entry {
    int64_t group;
    int64_t operation;
    int64_t ticks;
};

struct verdict {
    int64_t checked;
    int64_t wrong;
    int64_t unchecked;    /* counted in `checked` too */
    struct error problem; /* the first */
};

bool journal_open(struct journal *journal, struct error *error);

/* Safe to call from any thread. `texts` are the rows of a user's own statement, or NULL. */
void journal_add(struct journal *journal, struct journal_entry entry,
                 const struct buffer *statement, const struct answer *answer, const json_t *texts);

/* Fills in a verdict for each of the point's groups. False if the check could not finish. */
bool journal_check(struct journal *journal, const struct point *point, struct progress *progress,
                   struct verdict *verdicts, struct error *error);

void journal_close(struct journal *journal);

#endif
