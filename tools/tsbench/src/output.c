#include "output.h"

#include <errno.h>
#include <string.h>

FILE *output_open(const char *name, struct error *error)
{
    FILE *file = fopen(name, "w+e");
    if (!file) {
        error_set(error, "cannot write %s: %s", name, strerror(errno));
    }
    return file;
}

bool output_close(FILE *file, const char *name, struct error *error)
{
    if (!file) {
        return true;
    }
    const bool damaged = ferror(file) != 0;
    return (fclose(file) == 0 && !damaged) ||
           FAIL(error, "cannot write %s: is the client's disk full?", name);
}
