/* The cause of a failure, as a sentence for the user. */
#ifndef TSBENCH_ERROR_H
#define TSBENCH_ERROR_H

#include <stdbool.h>

struct error {
    char text[768];
};

/* Keeps the first cause, since later ones follow from it. */
void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(...)` in a function that reports success as a bool. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

static inline bool error_is_set(const struct error *error)
{
    return error->text[0] != '\0';
}

#endif
