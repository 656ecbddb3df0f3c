/*
 * PostgreSQL's rows: a piece with a byte for each column's type (t, d or the OID itself), then the
 * cells. For a scan, each piece is a message of the COPY.
 */
#include "fuzz.h"

#include "drivers/postgresql/session.h"

#include <stdlib.h>

enum { OID_FLOAT8 = 701, OID_TIMESTAMPTZ = 1184 };

PGresult *serve_rows(struct connection *connection, const char *statement,
                     enum session_format format) __asm__("__wrap_session_run");
bool serve_copy(struct connection *connection, const char *statement, session_reader *read,
                void *context) __asm__("__wrap_session_copy_out");

PGresult *serve_rows(struct connection *connection, const char *statement,
                     enum session_format format)
{
    (void)connection, (void)statement;
    size_t count;
    char *types = fuzz_piece(&count);
    PGresAttDesc columns[UINT8_MAX];
    for (size_t i = 0; i < count; i++) {
        columns[i] =
            (PGresAttDesc){.name = types + i, .format = (int)format, .typid = (uint8_t)types[i]};
        if (types[i] == 't' || types[i] == 'd') {
            columns[i].typid = types[i] == 't' ? OID_TIMESTAMPTZ : OID_FLOAT8;
        }
    }
    PGresult *result = PQmakeEmptyPGresult(NULL, PGRES_TUPLES_OK);
    PQsetResultAttrs(result, (int)count, columns);
    free(types);
    for (size_t i = 0, size; count && fuzz_bytes_left(); i++) {
        char *cell = fuzz_piece(&size);
        PQsetvalue(result, (int)(i / count), (int)(i % count), cell, (int)size);
        free(cell);
    }
    return result;
}

bool serve_copy(struct connection *connection, const char *statement, session_reader *read,
                void *context)
{
    (void)statement;
    bool ok = true;
    for (size_t size; ok && fuzz_bytes_left();) {
        char *message = fuzz_piece(&size);
        ok = !size || read(context, message, size) || FAIL(&connection->error, "not a row");
        free(message);
    }
    return ok;
}

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"SHOW ALL", NULL};
    return fuzz_logged_in("postgresql", statements, data, size);
}
