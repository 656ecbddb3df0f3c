#include "reply.h"

#include "memory.h"

#include <stdlib.h>
#include <string.h>

const char *const iotdb_call_names[IOTDB_CALLS] = {
    [IOTDB_OPEN_SESSION] = "openSession", [IOTDB_NEW_STATEMENT] = "requestStatementId",
    [IOTDB_INSERT] = "insertTablets",     [IOTDB_EXECUTE] = "executeStatementV2",
    [IOTDB_FETCH] = "fetchResultsV2",
};

#define MESSAGE_REPLY UINT32_C(0x80010002)
#define MESSAGE_EXCEPTION UINT32_C(0x80010003)

/* A redirection only advises another node for the next time: the call succeeded. */
enum { STATUS_OK = 200, STATUS_IN_PARTS = 302, STATUS_REDIRECTION = 400 };
enum { SHOWN_CHARACTERS = 600 };

enum { TYPE_FLOAT = 3, TYPE_DOUBLE = 4 };
enum { ENCODING_BITS, ENCODING_32, ENCODING_64, ENCODING_STRINGS, ENCODING_REPEATED };

/* A column of one block, read from first row to last. */
struct iotdb_vector {
    uint64_t type;
    uint64_t encoding;
    bool repeated; /* one cell stands for all */
    struct bytes nulls;
    struct bytes cells;
    struct iotdb_cell cell;
};

static bool malformed(struct error *error)
{
    return FAIL(error, "the server's reply is not one of IoTDB's. Is another server on its port?");
}

static bool refused(struct error *error, uint64_t code, struct bytes message)
{
    return FAIL(error, "%.*s (IoTDB's status %u)",
                message.size < SHOWN_CHARACTERS ? (int)message.size : SHOWN_CHARACTERS, message.at,
                (unsigned)code);
}

static bool read_status(struct bytes *in, int depth, struct error *error)
{
    uint64_t code = 0;
    size_t parts = 0;
    struct bytes message = {.at = ""};
    for (int field; (field = thrift_field(in));) {
        if (field == THRIFT_FIELD(1, THRIFT_I32)) {
            code = bytes_number(in, 4);
        } else if (field == THRIFT_FIELD(2, THRIFT_STRING)) {
            message = thrift_string(in);
        } else if (field == THRIFT_FIELD(3, THRIFT_LIST)) {
            parts = thrift_list(in, THRIFT_STRUCT);
            for (size_t i = 0; i < parts; i++) {
                if (depth == THRIFT_MAX_DEPTH || !read_status(in, depth + 1, error)) {
                    return malformed(error);
                }
            }
        } else {
            thrift_skip(in, field);
        }
    }
    if (in->broken) {
        return malformed(error);
    }
    return code == STATUS_OK || code == STATUS_REDIRECTION || (code == STATUS_IN_PARTS && parts) ||
           refused(error, code, message);
}

static struct bytes read_strings(struct bytes *in, size_t *count)
{
    *count = thrift_list(in, THRIFT_STRING);
    struct bytes strings = *in;
    for (size_t i = 0; i < *count; i++) {
        thrift_string(in);
    }
    strings.size -= in->size;
    return strings;
}

/* The three kinds of response have the same parts, under different numbers. */
static bool read_response(struct bytes *in, enum iotdb_call call, struct iotdb_reply *out,
                          struct error *error)
{
    static const struct {
        int id, blocks, more;
    } numbers[IOTDB_CALLS] = {[IOTDB_OPEN_SESSION] = {.id = 3},
                              [IOTDB_EXECUTE] = {.id = 2, .blocks = 13, .more = 14},
                              [IOTDB_FETCH] = {.blocks = 6, .more = 7}};
    bool succeeded = false;
    for (int field; (field = thrift_field(in));) {
        if (field == THRIFT_FIELD(1, THRIFT_STRUCT)) {
            succeeded = read_status(in, 0, error);
            if (!succeeded) {
                return false;
            }
        } else if (field == THRIFT_FIELD(numbers[call].id, THRIFT_I64)) {
            out->id = (int64_t)bytes_number(in, 8);
        } else if (field == THRIFT_FIELD(numbers[call].blocks, THRIFT_LIST)) {
            out->blocks = read_strings(in, &out->block_count);
        } else if (field == THRIFT_FIELD(numbers[call].more, THRIFT_BOOL)) {
            out->more = bytes_number(in, 1);
        } else if (field == THRIFT_FIELD(3, THRIFT_LIST)) {
            out->names = read_strings(in, &out->column_count);
        } else if (field == THRIFT_FIELD(5, THRIFT_BOOL)) {
            out->timeless = bytes_number(in, 1);
        } else if (field == THRIFT_FIELD(17, THRIFT_LIST)) {
            out->places = bytes_take(in, 4 * thrift_list(in, THRIFT_I32));
        } else {
            thrift_skip(in, field);
        }
    }
    return (succeeded && out->places.size == 4 * out->column_count) || malformed(error);
}

bool iotdb_parse(struct bytes in, enum iotdb_call call, struct iotdb_reply *out,
                 struct error *error)
{
    *out = (struct iotdb_reply){0};
    const uint64_t kind = bytes_number(&in, 4);
    const struct bytes name = thrift_string(&in);
    bytes_take(&in, 4); /* the call's number: only one is ever open */
    const int field = thrift_field(&in);
    if (kind == MESSAGE_EXCEPTION && field == THRIFT_FIELD(1, THRIFT_STRING)) {
        return refused(error, 0, thrift_string(&in));
    }
    if (kind != MESSAGE_REPLY || name.size != strlen(iotdb_call_names[call]) ||
        memcmp(name.at, iotdb_call_names[call], name.size) != 0 ||
        field != THRIFT_FIELD(0, call == IOTDB_NEW_STATEMENT ? THRIFT_I64 : THRIFT_STRUCT)) {
        return malformed(error);
    }
    if (call == IOTDB_NEW_STATEMENT) {
        out->id = (int64_t)bytes_number(&in, 8);
    } else if (call == IOTDB_INSERT ? !read_status(&in, 0, error)
                                    : !read_response(&in, call, out, error)) {
        return false;
    }
    return (thrift_field(&in) == 0 && !in.broken && in.size == 0) || malformed(error);
}

void iotdb_rows_begin(struct iotdb_rows *rows, const struct iotdb_reply *reply)
{
    rows->timeless = reply->timeless;
    rows->count = reply->column_count;
    rows->columns =
        memory_grow(rows->columns, &rows->capacity, rows->count + 1, sizeof *rows->columns);
    /* A name's NUL takes less room than its length did, so the buffer does not move below. */
    rows->names.size = 0;
    buffer_reserve(&rows->names, reply->names.size);
    struct bytes names = reply->names;
    struct bytes places = reply->places;
    for (size_t i = 0; i < rows->count; i++) {
        const struct bytes name = thrift_string(&names);
        rows->columns[i].name = rows->names.data + rows->names.size;
        rows->columns[i].place = bytes_number(&places, 4);
        buffer_append(&rows->names, name.at, name.size);
        rows->names.size++;
    }
}

static bool bit_at(struct bytes bits, size_t row)
{
    return row / 8 < bits.size && ((uint8_t)bits.at[row / 8] & 0x80U >> row % 8);
}

/* Finds a column's cells, of which a null has none, and leaves `in` after them. */
static void open_vector(struct iotdb_vector *vector, struct bytes *in, size_t rows)
{
    vector->repeated = vector->encoding == ENCODING_REPEATED;
    if (vector->repeated) {
        vector->encoding = bytes_number(in, 1);
        rows = 1;
    }
    const size_t bitmap_size = (rows + 7) / 8;
    vector->nulls = bytes_take(in, bytes_number(in, 1) ? bitmap_size : 0);
    vector->cells = *in;
    size_t present = rows;
    for (size_t row = 0; vector->nulls.size && row < rows; row++) {
        present -= bit_at(vector->nulls, row);
    }
    switch (vector->encoding) {
    case ENCODING_BITS:
        bytes_take(in, bitmap_size);
        break;
    case ENCODING_32:
    case ENCODING_64:
        bytes_take(in, present * (vector->encoding == ENCODING_32 ? 4 : 8));
        break;
    case ENCODING_STRINGS:
        for (; present > 0 && !in->broken; present--) {
            thrift_string(in);
        }
        break;
    default:
        bytes_break(in);
    }
}

static struct iotdb_cell integer_cell(int64_t integer)
{
    return (struct iotdb_cell){.kind = IOTDB_INTEGER, .integer = integer, .real = (double)integer};
}

static struct iotdb_cell next_cell(struct iotdb_vector *vector, size_t row)
{
    if (bit_at(vector->nulls, row)) {
        return (struct iotdb_cell){.kind = IOTDB_NULL};
    }
    switch (vector->encoding) {
    case ENCODING_BITS:
        return integer_cell(bit_at(vector->cells, row));
    case ENCODING_32: {
        const union {
            uint32_t bits;
            float real;
        } cell = {(uint32_t)bytes_number(&vector->cells, 4)};
        return vector->type == TYPE_FLOAT ? (struct iotdb_cell){IOTDB_REAL, .real = cell.real}
                                          : integer_cell((int32_t)cell.bits);
    }
    case ENCODING_64: {
        const union {
            uint64_t bits;
            double real;
        } cell = {bytes_number(&vector->cells, 8)};
        return vector->type == TYPE_DOUBLE ? (struct iotdb_cell){IOTDB_REAL, .real = cell.real}
                                           : integer_cell((int64_t)cell.bits);
    }
    default:
        return (struct iotdb_cell){IOTDB_TEXT, .text = thrift_string(&vector->cells)};
    }
}

/* Opens the vectors of a block, the times last. Returns how many hold values. */
static size_t open_block(struct iotdb_rows *rows, struct bytes *in, size_t *row_count)
{
    struct bytes types = thrift_string(in);
    const size_t count = types.size;
    *row_count = bytes_number(in, 4);
    rows->vectors =
        memory_grow(rows->vectors, &rows->vector_capacity, count + 1, sizeof *rows->vectors);
    rows->vectors[count] = (struct iotdb_vector){.encoding = bytes_number(in, 1)};
    for (size_t i = 0; i < count; i++) {
        rows->vectors[i] =
            (struct iotdb_vector){.type = bytes_number(&types, 1), .encoding = bytes_number(in, 1)};
    }
    /* Each row has a time of its own, so the block's size bounds their number. */
    if (rows->vectors[count].encoding != ENCODING_64 || *row_count > in->size / 8) {
        bytes_break(in);
        return 0;
    }
    open_vector(&rows->vectors[count], in, *row_count);
    for (size_t i = 0; i < count; i++) {
        open_vector(&rows->vectors[i], in, *row_count);
    }
    for (size_t i = 0; i < rows->count; i++) {
        if (rows->columns[i].place >= count) {
            bytes_break(in);
        }
    }
    return count;
}

static bool read_block(struct iotdb_rows *rows, struct bytes in, iotdb_visitor *visit,
                       void *context, struct error *error)
{
    size_t row_count;
    const size_t count = open_block(rows, &in, &row_count);
    if (in.broken || in.size) {
        return malformed(error);
    }
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i <= count; i++) {
            if (row == 0 || !rows->vectors[i].repeated) {
                rows->vectors[i].cell = next_cell(&rows->vectors[i], row);
            }
        }
        for (size_t i = 0; i < rows->count; i++) {
            rows->columns[i].cell = rows->vectors[rows->columns[i].place].cell;
        }
        if (!visit(context, rows->vectors[count].cell.integer, rows, error)) {
            return false;
        }
    }
    return true;
}

bool iotdb_rows_read(struct iotdb_rows *rows, const struct iotdb_reply *reply, iotdb_visitor *visit,
                     void *context, struct error *error)
{
    struct bytes blocks = reply->blocks;
    for (size_t i = 0; i < reply->block_count; i++) {
        if (!read_block(rows, thrift_string(&blocks), visit, context, error)) {
            return false;
        }
    }
    return true;
}

void iotdb_rows_free(struct iotdb_rows *rows)
{
    free(rows->columns);
    free(rows->vectors);
    buffer_free(&rows->names);
}
