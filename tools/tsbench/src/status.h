/* The verdict on a point, from best to worst. */
#ifndef TSBENCH_STATUS_H
#define TSBENCH_STATUS_H

#include "error.h"

enum status {
    STATUS_VERIFIED,
    STATUS_UNCHECKED,
    STATUS_UNSUPPORTED,
    STATUS_UNVERIFIED,
    STATUS_WRONG,
    STATUS_FAILED
};

struct outcome {
    enum status status;
    struct error cause;
};

static inline const char *status_name(enum status status)
{
    static const char *const names[] = {"verified",   "unchecked", "unsupported",
                                        "unverified", "wrong",     "failed"};
    return names[status];
}

/* An outcome only ever gets worse, and keeps the first cause of its worst status. */
static inline void outcome_note(struct outcome *outcome, enum status status,
                                const struct error *cause)
{
    status = cause->unsupported ? STATUS_UNSUPPORTED : status;
    if (status > outcome->status) {
        *outcome = (struct outcome){status, *cause};
    }
}

#endif
