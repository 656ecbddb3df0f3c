#include "native.h"

#include <ctype.h>
#include <inttypes.h>

enum { REVISION = 54412 };
enum { CLIENT_HELLO = 0, CLIENT_QUERY = 1, CLIENT_DATA = 2 };
enum {
    SERVER_HELLO = 0,
    SERVER_DATA = 1,
    SERVER_EXCEPTION = 2,
    SERVER_PROGRESS = 3,
    SERVER_END_OF_STREAM = 5,
    SERVER_PROFILE_INFO = 6,
    SERVER_TABLE_COLUMNS = 11,
};

/* Far above anything a server sends; they keep a damaged stream from exhausting memory. */
enum { MAX_TEXT_SIZE = 1U << 24U, MAX_BLOCK_ROWS = 1U << 24U };

static struct error *error_of(struct native *native)
{
    return &native->stream.connection.error;
}

static void put_number(struct buffer *out, uint64_t number)
{
    do {
        const uint8_t byte = (uint8_t)((number & 0x7fU) | (number > 0x7f ? 0x80U : 0));
        buffer_append(out, &byte, 1);
        number >>= 7U;
    } while (number);
}

static void put_text(struct buffer *out, const char *text)
{
    put_number(out, strlen(text));
    buffer_append(out, text, strlen(text));
}

static void put_client_version(struct buffer *out)
{
    put_text(out, "tsbench");
    put_number(out, 1);
    put_number(out, 0);
    put_number(out, REVISION);
}

static void put_block_head(struct buffer *out, size_t columns, size_t rows)
{
    /* Numbered fields: 1, not an overflow block; 2, aggregation bucket -1; 0, the end. */
    static const uint8_t info[] = {1, 0, 2, 0xff, 0xff, 0xff, 0xff, 0};
    put_number(out, CLIENT_DATA);
    put_text(out, ""); /* no temporary table */
    buffer_append(out, info, sizeof info);
    put_number(out, columns);
    put_number(out, rows);
}

static bool send_packet(struct native *native)
{
    struct iovec part = {native->packet.data, native->packet.size};
    return stream_write(&native->stream, &part, 1);
}

static bool get_number(struct native *native, uint64_t *number)
{
    *number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte;
        if (!stream_read(&native->stream, &byte, 1)) {
            return false;
        }
        *number |= (uint64_t)(byte & 0x7fU) << shift;
        if (byte < 0x80) {
            return true;
        }
    }
    return FAIL(error_of(native), "the server sent an overlong number");
}

static bool skip_numbers(struct native *native, int count)
{
    for (uint64_t ignored; count > 0; count--) {
        if (!get_number(native, &ignored)) {
            return false;
        }
    }
    return true;
}

static bool append_text(struct native *native, struct buffer *out)
{
    uint64_t size;
    if (!get_number(native, &size)) {
        return false;
    }
    if (size > MAX_TEXT_SIZE) {
        return FAIL(error_of(native), "the server sent a string of %" PRIu64 " bytes", size);
    }
    char *text = buffer_reserve(out, size);
    text[size] = '\0';
    if (!stream_read(&native->stream, text, size)) {
        return false;
    }
    out->size += strlen(text) + 1;
    return true;
}

static bool get_text(struct native *native, struct buffer *out)
{
    out->size = 0;
    return append_text(native, out);
}

static bool skip_texts(struct native *native, int count)
{
    while (count > 0 && get_text(native, &native->text)) {
        count--;
    }
    return count == 0;
}

/* Always false. The stack trace that follows is left unread, since the connection is done. */
static bool get_exception(struct native *native)
{
    int32_t code;
    return stream_read(&native->stream, &code, sizeof code) && skip_texts(native, 2) &&
           FAIL(error_of(native), "code %d: %s", code, native->text.data);
}

/* Times become microseconds: `scale` is a factor, or if negative a divisor. */
static const struct layout {
    const char *prefix;
    enum native_kind kind;
    size_t width;
    int64_t scale;
} layouts[] = {
    {"Int64", NATIVE_SIGNED, 8, 1},
    {"Int32", NATIVE_SIGNED, 4, 1},
    {"Int16", NATIVE_SIGNED, 2, 1},
    {"Int8", NATIVE_SIGNED, 1, 1},
    {"UInt64", NATIVE_UNSIGNED, 8, 1},
    {"UInt32", NATIVE_UNSIGNED, 4, 1},
    {"UInt16", NATIVE_UNSIGNED, 2, 1},
    {"UInt8", NATIVE_UNSIGNED, 1, 1},
    {"Bool", NATIVE_UNSIGNED, 1, 1},
    {"Float64", NATIVE_REAL, 8, 1},
    {"Float32", NATIVE_REAL, 4, 1},
    {"String", NATIVE_TEXT, 0, 1},
    {"DateTime64(0", NATIVE_SIGNED, 8, 1000000},
    {"DateTime64(3", NATIVE_SIGNED, 8, 1000},
    {"DateTime64(6", NATIVE_SIGNED, 8, 1},
    {"DateTime64(9", NATIVE_SIGNED, 8, -1000},
    {"DateTime", NATIVE_UNSIGNED, 4, 1000000},
    {"Date", NATIVE_UNSIGNED, 2, INT64_C(86400000000)},
};

static const struct layout *layout_of(const char *type)
{
    /* SimpleAggregateFunction(f, T) travels as T. */
    static const char wrapper[] = "SimpleAggregateFunction(";
    if (strncmp(type, wrapper, sizeof wrapper - 1) == 0 && strchr(type, ' ')) {
        type = strchr(type, ' ') + 1;
    }
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++) {
        const size_t size = strlen(layouts[i].prefix);
        if (strncmp(type, layouts[i].prefix, size) == 0 && !isalnum((unsigned char)type[size])) {
            return &layouts[i];
        }
    }
    return NULL;
}

/* In place, so from the last cell to the first. */
static void widen(char *cells, size_t rows, const struct layout *layout)
{
    const uint64_t sign =
        layout->kind == NATIVE_SIGNED ? UINT64_C(1) << (8 * layout->width - 1) : 0;
    for (size_t row = rows; row-- > 0;) {
        uint64_t bits = 0;
        memcpy(&bits, cells + row * layout->width, layout->width);
        if (layout->kind == NATIVE_REAL) {
            float narrow;
            memcpy(&narrow, &bits, sizeof narrow);
            memcpy(&bits, &(double){narrow}, sizeof bits);
        } else if (layout->scale < 0) {
            bits = (uint64_t)((int64_t)bits / -layout->scale);
        } else {
            bits = ((bits ^ sign) - sign) * (uint64_t)layout->scale;
        }
        memcpy(cells + row * sizeof bits, &bits, sizeof bits);
    }
}

static bool get_column(struct native *native, struct native_column *column, size_t rows)
{
    static const char nullable[] = "Nullable(";
    if (!get_text(native, &column->name) || !get_text(native, &column->type)) {
        return false;
    }
    const bool has_nulls = strncmp(column->type.data, nullable, sizeof nullable - 1) == 0;
    const struct layout *layout = layout_of(column->type.data + has_nulls * (sizeof nullable - 1));
    if (!layout) {
        return FAIL(error_of(native),
                    "column %s has type %s; tsbench reads plain numbers, times and String",
                    column->name.data, column->type.data);
    }
    const bool wide = layout->width == sizeof(int64_t) && layout->scale == 1;
    column->kind = layout->kind;
    column->plain = wide && !has_nulls;
    column->cells.size = column->nulls.size = 0;
    if (has_nulls && !stream_read(&native->stream, buffer_reserve(&column->nulls, rows), rows)) {
        return false;
    }
    column->nulls.size = has_nulls ? rows : 0;
    if (column->kind != NATIVE_TEXT) {
        char *cells = buffer_reserve(&column->cells, rows * sizeof(int64_t));
        const bool ok = stream_read(&native->stream, cells, rows * layout->width);
        widen(cells, ok && !wide ? rows : 0, layout);
        return ok;
    }
    while (rows > 0 && append_text(native, &column->cells)) {
        rows--;
    }
    return rows == 0;
}

static bool skip_block_info(struct native *native)
{
    for (uint64_t field; get_number(native, &field);) {
        char ignored[sizeof(int32_t)];
        if (field == 0) {
            return true;
        }
        if (field > 2) {
            return FAIL(error_of(native), "the server sent block field %" PRIu64, field);
        }
        if (!stream_read(&native->stream, ignored, field == 1 ? 1 : sizeof ignored)) {
            break;
        }
    }
    return false;
}

static bool get_block(struct native *native)
{
    uint64_t columns;
    uint64_t rows;
    if (!skip_texts(native, 1) || !skip_block_info(native) || !get_number(native, &columns) ||
        !get_number(native, &rows)) {
        return false;
    }
    if (columns > NATIVE_MAX_COLUMNS || rows > MAX_BLOCK_ROWS || (rows && !columns)) {
        return FAIL(error_of(native),
                    "the server sent a block of %" PRIu64 " columns and %" PRIu64 " rows", columns,
                    rows);
    }
    native->block.column_count = columns;
    native->block.rows = rows;
    for (size_t i = 0; i < columns; i++) {
        if (!get_column(native, &native->block.columns[i], rows)) {
            return false;
        }
    }
    return true;
}

bool native_log_in(struct native *native)
{
    const struct target *target = native->stream.connection.target;
    struct buffer *out = &native->packet;
    put_number(out, CLIENT_HELLO);
    put_client_version(out);
    put_text(out, target->database);
    put_text(out, target->user);
    put_text(out, target->password);

    uint64_t packet;
    if (!send_packet(native) || !get_number(native, &packet)) {
        return false;
    }
    if (packet == SERVER_EXCEPTION) {
        return get_exception(native);
    }
    if (packet != SERVER_HELLO) {
        return FAIL(error_of(native), "this is not ClickHouse's native port");
    }
    /* Name; major, minor, revision; time zone, display name; patch. */
    return skip_texts(native, 1) && skip_numbers(native, 3) && skip_texts(native, 2) &&
           skip_numbers(native, 1);
}

bool native_send_query(struct native *native, const char *statement)
{
    enum { INITIAL_QUERY = 1, OVER_TCP = 1, STAGE_COMPLETE = 2, UNCOMPRESSED = 0 };
    struct buffer *out = &native->packet;
    out->size = 0;
    put_number(out, CLIENT_QUERY);
    put_text(out, ""); /* the server picks the query's id */
    put_number(out, INITIAL_QUERY);
    put_text(out, ""); /* initial user */
    put_text(out, ""); /* initial query id */
    put_text(out, "0.0.0.0:0");
    put_number(out, OVER_TCP);
    put_text(out, ""); /* system user */
    put_text(out, ""); /* host name */
    put_client_version(out);
    put_text(out, "");  /* quota key */
    put_number(out, 0); /* patch version */
    put_text(out, "");  /* no settings */
    put_number(out, STAGE_COMPLETE);
    put_number(out, UNCOMPRESSED);
    put_text(out, statement);
    put_block_head(out, 0, 0); /* no external tables */
    return send_packet(native);
}

static bool skip_packet(struct native *native, uint64_t packet)
{
    switch (packet) {
    case SERVER_PROGRESS:
        return skip_numbers(native, 3);
    case SERVER_PROFILE_INFO:
        return skip_numbers(native, 6); /* two of them are flags of one byte */
    case SERVER_TABLE_COLUMNS:
        return skip_texts(native, 2);
    case SERVER_EXCEPTION:
        return get_exception(native);
    default:
        return FAIL(error_of(native), "the server sent unexpected packet %" PRIu64, packet);
    }
}

enum native_reply native_receive(struct native *native)
{
    for (uint64_t packet; get_number(native, &packet);) {
        if (packet == SERVER_END_OF_STREAM) {
            return NATIVE_END;
        }
        if (packet == SERVER_DATA) {
            return get_block(native) ? NATIVE_BLOCK : NATIVE_FAILED;
        }
        if (!skip_packet(native, packet)) {
            break;
        }
    }
    return NATIVE_FAILED;
}

bool native_send_rows(struct native *native, const char *cells, size_t rows)
{
    const size_t columns = native->block.column_count;
    struct buffer *out = &native->packet;
    size_t ends[NATIVE_MAX_COLUMNS];
    out->size = 0;
    put_block_head(out, columns, rows);
    for (size_t i = 0; i < columns; i++) {
        put_text(out, native->block.columns[i].name.data);
        put_text(out, native->block.columns[i].type.data);
        ends[i] = out->size;
    }
    put_block_head(out, 0, 0);

    /* The cells go out from where they lie, between the pieces of the packet. */
    struct iovec parts[2 * NATIVE_MAX_COLUMNS + 1];
    const size_t column_size = rows * sizeof(int64_t);
    size_t start = 0;
    for (size_t i = 0; i < columns; start = ends[i++]) {
        parts[2 * i] = (struct iovec){out->data + start, ends[i] - start};
        parts[2 * i + 1] = (struct iovec){(char *)cells + i * column_size, column_size};
    }
    parts[2 * columns] = (struct iovec){out->data + start, out->size - start};
    return stream_write(&native->stream, parts, 2 * columns + 1);
}

void native_close(struct native *native)
{
    stream_close(&native->stream);
    buffer_free(&native->packet);
    buffer_free(&native->text);
    for (size_t i = 0; i < NATIVE_MAX_COLUMNS; i++) {
        buffer_free(&native->block.columns[i].name);
        buffer_free(&native->block.columns[i].type);
        buffer_free(&native->block.columns[i].cells);
        buffer_free(&native->block.columns[i].nulls);
    }
}
