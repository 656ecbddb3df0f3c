/* tsrows SEED SENSORS TICKS START_US INTERVAL_US: prints a dataset as CSV. Needs only libc. */
#include "decimal.h"
#include "source.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 1024, EXIT_USAGE = 2 };
enum { SEED, SENSORS, TICKS, START_US, INTERVAL_US, ARGUMENT_COUNT };

static bool parse_arguments(char **texts, struct source *source)
{
    int64_t numbers[ARGUMENT_COUNT];
    for (int i = 0; i < ARGUMENT_COUNT; i++) {
        char *end;
        errno = 0;
        numbers[i] = strtoll(texts[i], &end, 10);
        if (errno || end == texts[i] || *end || numbers[i] < 0) {
            return false;
        }
    }
    *source = (struct source){.seed = (uint64_t)numbers[SEED],
                              .sensors = numbers[SENSORS],
                              .ticks = numbers[TICKS],
                              .start_us = numbers[START_US],
                              .interval_us = numbers[INTERVAL_US]};
    return source->sensors >= 1 && source->sensors <= INT32_MAX &&
           source->ticks <= INT64_MAX / source->sensors && source->interval_us >= 1 &&
           source->ticks <= (INT64_MAX - source->start_us) / source->interval_us;
}

static void print_block(const struct batch *block)
{
    static char text[BLOCK_ROWS * 3 * DECIMAL_ROOM];
    char *at = text;
    for (size_t i = 0; i < block->rows; i++) {
        at = decimal_put(at, (uint64_t)block->time_us[i]);
        *at++ = ',';
        at = decimal_put(at, (uint64_t)block->sensor[i]);
        *at++ = ',';
        at = decimal_put(at, (uint64_t)block->value[i]);
        *at++ = '\n';
    }
    fwrite(text, 1, (size_t)(at - text), stdout);
}

int main(int argc, char **argv)
{
    struct source source;
    if (argc != 1 + ARGUMENT_COUNT || !parse_arguments(argv + 1, &source)) {
        fputs("usage: tsrows SEED SENSORS TICKS START_US INTERVAL_US\n", stderr);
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
