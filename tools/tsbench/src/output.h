/* Result files, in the working folder. A write that failed shows when the file is closed. */
#ifndef TSBENCH_OUTPUT_H
#define TSBENCH_OUTPUT_H

#include "error.h"

#include <stdio.h>

FILE *output_open(const char *name, struct error *error);

/* `file` may be NULL. */
bool output_close(FILE *file, const char *name, struct error *error);

#endif
