/* Works out the right answer to a query from the source, and compares a database's with it. */
#ifndef TSBENCH_CHECKER_H
#define TSBENCH_CHECKER_H

#include "answer.h"
#include "error.h"
#include "source.h"

/* On a mismatch, `problem` names the first row that differs. */
bool checker_accepts(const struct source *source, const struct query *query,
                     const struct answer *answer, struct error *problem);

/* Compares an answer with the rows that it must have exactly. */
bool checker_matches(const struct query *query, const struct answer *expected,
                     const struct answer *answer, struct error *problem);

/* Beside writers, a latest reading may be any true one from the newest acknowledged on. */
bool checker_accepts_newer(const struct source *source, const struct query *query,
                           const struct answer *answer);

#endif
