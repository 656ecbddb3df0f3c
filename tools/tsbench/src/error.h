/* The cause of a failure, as a sentence for the user. */
#ifndef TSBENCH_ERROR_H
#define TSBENCH_ERROR_H

#include <stdbool.h>

struct error {
    char text[768];
    bool unsupported; /* nothing broke: this database, build or layout lacks the feature */
};

/* Keeps the first cause, since later ones follow from it. */
void error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(...)` in a function that reports success as a bool. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

/* As FAIL, for what a database cannot do by itself. The text is the reason. */
#define UNSUPPORTED(error, ...)                                                                    \
    ((error)->unsupported = !error_is_set(error), FAIL(error, __VA_ARGS__))

static inline bool error_is_set(const struct error *error)
{
    return error->text[0] != '\0';
}

#endif
