/* tsbench POINT.json FOLDER: runs one point and leaves its results in the folder. */
#include "run.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/* Every client takes a descriptor or two. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

int main(int argc, char **argv)
{
    const char *recordings = ".";
    if (argc > 2 && strcmp(argv[1], "--recordings") == 0) {
        recordings = argv[2];
        argc -= 2;
        argv += 2;
    }
    if (argc != 3) {
        fputs("usage: tsbench [--recordings FOLDER] POINT.json FOLDER\n"
              "Runs one benchmark point. Exits 0 if it passes, 1 if not, 2 on a bad point.\n",
              stderr);
        return EXIT_USAGE;
    }
    signal(SIGPIPE, SIG_IGN);
    allow_many_files();

    json_error_t syntax;
    json_t *json = json_load_file(argv[1], JSON_REJECT_DUPLICATES, &syntax);
    if (!json) {
        fprintf(stderr, "tsbench: %s:%d: %s\n", argv[1], syntax.line, syntax.text);
        return EXIT_USAGE;
    }
    json_object_set_new(json_object_get(json, "dataset"), "folder", json_string(recordings));
    int status = EXIT_USAGE;
    struct point point;
    struct error error = {0};
    if (!point_parse(json, &point, &error)) {
        fprintf(stderr, "tsbench: %s: %s\n", argv[1], error.text);
    } else if (chdir(argv[2]) != 0) {
        fprintf(stderr, "tsbench: %s: %s\n", argv[2], strerror(errno));
    } else {
        const struct outcome outcome = run_point(&point);
        status = outcome.status <= STATUS_UNSUPPORTED ? EXIT_SUCCESS : EXIT_FAILURE;
        if (status != EXIT_SUCCESS) {
            fprintf(stderr, "tsbench: %s: %s\n", status_name(outcome.status), outcome.cause.text);
        }
    }
    point_free(&point);
    return status;
}
