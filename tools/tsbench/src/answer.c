#include "answer.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>

struct answer_row *answer_extend(struct answer *answer, size_t count)
{
    answer->rows =
        memory_grow(answer->rows, &answer->capacity, answer->count + count, sizeof *answer->rows);
    struct answer_row *added = answer->rows + answer->count;
    memset(added, 0, count * sizeof *added);
    answer->count += count;
    return added;
}

static size_t key_count(const struct query *query)
{
    return (size_t)query_has_time(query) + (size_t)query->per_sensor;
}

size_t answer_column_count(const struct query *query)
{
    return key_count(query) + query_value_count(query);
}

void answer_set_integer(struct answer_row *row, const struct query *query, size_t column,
                        int64_t cell)
{
    if (column >= key_count(query)) {
        row->values[column - key_count(query)] = (double)cell;
    } else if (column == 0 && query_has_time(query)) {
        row->time_us = cell;
    } else {
        row->sensor = cell;
    }
}

void answer_set_real(struct answer_row *row, const struct query *query, size_t column, double cell)
{
    if (column >= key_count(query)) {
        row->values[column - key_count(query)] = cell;
    } else {
        /* No time or sensor is negative, so a key of the wrong type fails the check. */
        answer_set_integer(row, query, column, -1);
    }
}

static int compare_rows(const void *left, const void *right, void *direction)
{
    const struct answer_row *a = left;
    const struct answer_row *b = right;
    if (a->time_us != b->time_us) {
        return (a->time_us < b->time_us ? -1 : 1) * *(const int *)direction;
    }
    return (a->sensor > b->sensor) - (a->sensor < b->sensor);
}

void answer_order(struct answer *answer, const struct query *query)
{
    int direction = query->descending ? -1 : 1;
    if (answer->count > 1) {
        qsort_r(answer->rows, answer->count, sizeof *answer->rows, compare_rows, &direction);
    }
    if (query->limit && answer->count > (size_t)query->limit) {
        answer->count = (size_t)query->limit;
    }
}

void answer_free(struct answer *answer)
{
    free(answer->rows);
    *answer = (struct answer){0};
}
