/* The rows that a query returned, or should return. Columns that it lacks are zero. */
#ifndef TSBENCH_ANSWER_H
#define TSBENCH_ANSWER_H

#include "query.h"

struct answer_row {
    int64_t time_us;
    int64_t sensor;
    double values[QUERY_MAX_FUNCTIONS];
};

struct answer {
    struct answer_row *rows;
    size_t count;
    size_t capacity;
};

/* Appends `count` zeroed rows and returns the first. */
struct answer_row *answer_extend(struct answer *answer, size_t count);

size_t answer_column_count(const struct query *query);

/* Stores a cell by its position among the query's columns (query.h). */
void answer_set_integer(struct answer_row *row, const struct query *query, size_t column,
                        int64_t cell);
void answer_set_real(struct answer_row *row, const struct query *query, size_t column, double cell);

/* Applies the query's order and limit, for a database that answers series by series. */
void answer_order(struct answer *answer, const struct query *query);

void answer_free(struct answer *answer);

#endif
