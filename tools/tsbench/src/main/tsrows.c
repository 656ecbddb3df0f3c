/* tsrows KEY=VALUE...: prints a dataset as CSV; the keys are a point file's. Needs only libc. */
#include "decimal.h"
#include "source.h"

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 1024, EXIT_USAGE = 2 };

static const char *text(char **arguments, const char *key)
{
    const size_t size = strlen(key);
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, key, size) == 0 && (*arguments)[size] == '=') {
            return *arguments + size + 1;
        }
    }
    return NULL;
}

static int64_t number(char **arguments, const char *key, int64_t fallback)
{
    const char *digits = text(arguments, key);
    return digits ? strtoll(digits, NULL, 10) : fallback;
}

static bool parse_arguments(char **arguments, struct source *source, struct error *error)
{
    const char *values = text(arguments, "values");
    *source = (struct source){.seed = (uint64_t)number(arguments, "seed", 0),
                              .sensors = number(arguments, "sensors", 0),
                              .ticks = number(arguments, "ticks", 0),
                              .start_us = number(arguments, "start_us", 0),
                              .interval_us = number(arguments, "interval_us", 0),
                              .burst = number(arguments, "burst", 1),
                              .gap_us = number(arguments, "gap_us", 0),
                              .waveform = values ? waveform_find(values) : WAVEFORM_UNIFORM};
    const char *file = text(arguments, "file");
    if (file) {
        source->recording = recording_open(file, number(arguments, "repeat_time", 1),
                                           number(arguments, "repeat_sensors", 1), error);
        return source->recording != NULL;
    }
    return (source->sensors >= 1 && source->sensors <= INT32_MAX && source->burst >= 1 &&
            source->ticks <= INT64_MAX / source->sensors && source->interval_us >= 1 &&
            source->start_us >= 0 && source->waveform != WAVEFORM_KINDS &&
            source->ticks / source->burst < (INT64_MAX - source->start_us) / source->interval_us) ||
           FAIL(error, "usage: tsrows seed=N sensors=N ticks=N start_us=N interval_us=N");
}

static void print_block(const struct batch *block)
{
    static char text[BLOCK_ROWS * 3 * DECIMAL_REAL_ROOM];
    char *at = text;
    for (size_t i = 0; i < block->rows; i++) {
        at = decimal_put(at, (uint64_t)block->time_us[i]);
        *at++ = ',';
        at = decimal_put(at, (uint64_t)block->sensor[i]);
        *at++ = ',';
        at = decimal_put_real(at, block->value[i]);
        *at++ = '\n';
    }
    fwrite(text, 1, (size_t)(at - text), stdout);
}

int main(int argc, char **argv)
{
    struct source source;
    struct error error = {0};
    if (!parse_arguments(argv + (argc > 0), &source, &error)) {
        fprintf(stderr, "tsrows: %s\n", error.text);
        return EXIT_USAGE;
    }
    struct batch block = batch_new(BLOCK_ROWS);
    puts("ts_us,sensor_id,value");
    for (int64_t first = 0; first < source_rows(&source) && !ferror(stdout); first += BLOCK_ROWS) {
        const int64_t left = source_rows(&source) - first;
        source_fill(&source, first, (size_t)(left < BLOCK_ROWS ? left : BLOCK_ROWS), &block);
        print_block(&block);
    }
    batch_free(&block);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("tsrows");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
