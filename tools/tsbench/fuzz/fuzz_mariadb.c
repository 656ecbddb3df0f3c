/* MariaDB's rows: a piece with a letter for each column's type (t, d or other), then the cells. */
#include "fuzz.h"

#include "drivers/mariadb/link.h"

#include <stdlib.h>

bool serve_rows(struct connection *connection, const char *statement, mariadb_row_reader *read,
                void *context) __asm__("__wrap_mariadb_run");
bool serve_insert(struct connection *connection, const char *statement, MYSQL_BIND *first,
                  size_t stride, size_t count) __asm__("__wrap_mariadb_insert");

bool serve_rows(struct connection *connection, const char *statement, mariadb_row_reader *read,
                void *context)
{
    (void)statement;
    size_t count;
    char *types = fuzz_piece(&count);
    MYSQL_FIELD fields[UINT8_MAX];
    for (size_t i = 0; i < count; i++) {
        fields[i] = (MYSQL_FIELD){.name = types + i, .type = MYSQL_TYPE_LONGLONG};
        if (types[i] == 't' || types[i] == 'd') {
            fields[i].type = types[i] == 't' ? MYSQL_TYPE_DATETIME : MYSQL_TYPE_DOUBLE;
        }
    }
    MYSQL_RES result = {.field_count = (unsigned)count, .fields = fields};
    bool ok = true;
    while (ok && read && count && fuzz_bytes_left()) {
        char *cells[UINT8_MAX];
        for (size_t i = 0; i < count; i++) {
            cells[i] = fuzz_piece(&(size_t){0});
        }
        ok = read(connection, &result, cells, context);
        for (size_t i = 0; i < count; i++) {
            free(cells[i]);
        }
    }
    free(types);
    return ok;
}

bool serve_insert(struct connection *connection, const char *statement, MYSQL_BIND *first,
                  size_t stride, size_t count)
{
    (void)statement, (void)first, (void)stride, (void)count;
    return FAIL(&connection->error, "only the library reads this reply");
}

bool fuzz_one(const char *data, size_t size)
{
    static const char *const statements[] = {"SHOW VARIABLES", NULL};
    return fuzz_logged_in("mariadb", statements, data, size);
}
