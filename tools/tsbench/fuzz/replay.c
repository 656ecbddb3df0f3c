/*
 * A target without libFuzzer: runs the files that it is given, whole and cut off at every byte.
 * One named bad-* must be refused and any other accepted, so that no seed goes stale unnoticed.
 */
#include "fuzz.h"

#include "memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_SEED = 8192 };

/* In a block of its own size, where the sanitizer sees a read past the end. */
static bool run_copy(const char *data, size_t size)
{
    char *copy = memcpy(memory_zeroed(size, 1), data, size);
    const bool accepted = fuzz_one(copy, size);
    free(copy);
    return accepted;
}

static bool replay(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        perror(path);
        return false;
    }
    char data[LARGEST_SEED];
    const size_t size = fread(data, 1, sizeof data, file);
    fclose(file);
    for (size_t part = 0; part < size; part++) {
        run_copy(data, part);
    }
    const bool good = strncmp(basename(path), "bad-", 4) != 0;
    if (run_copy(data, size) != good) {
        fprintf(stderr, "%s was %s\n", path, good ? "refused" : "accepted");
        return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    int passed = 0;
    for (int i = 1; i < argc; i++) {
        passed += replay(argv[i]);
    }
    printf("%s: %d of %d seeds passed\n", basename(argv[0]), passed, argc - 1);
    return passed == argc - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
