#include "transcript.h"

#include "custom.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_ROWS_KEPT = 1000 };

static void put_text(FILE *out, const char *key, const char *text, size_t size)
{
    json_t *string = json_stringn(text, size);
    fprintf(out, ",\"%s\":", key);
    json_dumpf(string ? string : json_null(), out, JSON_ENCODE_ANY);
    json_decref(string);
}

static void put_query(FILE *out, const struct draw *draw, int64_t operation)
{
    const struct query *query = &draw->query;
    fprintf(out, "{\"operation\":\"%s\",\"index\":%" PRId64 ",\"type\":\"%s\"", draw->entry->name,
            operation, draw->entry->type);
    if (query->function_count == 1) {
        fprintf(out, ",\"function\":\"%s\"", query_function_names[query->functions[0]]);
    } else {
        fputs(",\"function\":null", out);
    }
    fprintf(out, ",\"from_us\":%" PRId64 ",\"to_us\":%" PRId64 ",\"sensors\":[", query->from_us,
            query->to_us);
    for (size_t i = 0; i < query->sensor_count; i++) {
        fprintf(out, "%s%" PRId64, i ? "," : "", query->sensors[i]);
    }
    fputs("]", out);
    if (query->bucket_us) {
        fprintf(out, ",\"bucket_us\":%" PRId64, query->bucket_us);
    }
    const struct range *bounds = query->outside.set ? &query->outside : &query->filter;
    if (bounds->set) {
        fprintf(out, ",\"min\":%.17g,\"max\":%.17g", bounds->min, bounds->max);
    }
    fputs(query->unbounded ? ",\"all_time\":true" : "", out);
    fputs(query->descending ? ",\"newest_first\":true" : "", out);
    if (query->limit) {
        fprintf(out, ",\"limit\":%" PRId64, query->limit);
    }
}

static void put_row(FILE *out, const struct query *query, const struct answer_row *row)
{
    fputs("[", out);
    if (query_has_time(query)) {
        fprintf(out, "%" PRId64 ",", row->time_us);
    }
    if (query->per_sensor) {
        fprintf(out, "%" PRId64 ",", row->sensor);
    }
    for (size_t i = 0; i < query_value_count(query); i++) {
        fputs(i ? "," : "", out);
        if (isfinite(row->values[i])) {
            fprintf(out, "%.17g", row->values[i]);
        } else {
            fputs("null", out);
        }
    }
    fputs("]", out);
}

static void put_cells(FILE *out, json_t *row)
{
    json_t *cells = json_array();
    const char *name;
    json_t *text;
    json_object_foreach (row, name, text) {
        json_array_append_new(cells, custom_cell(text));
    }
    json_dumpf(cells, out, JSON_COMPACT);
    json_decref(cells);
}

static void put_answer(FILE *out, const struct exchange *exchange)
{
    const bool as_text = exchange->texts && exchange->status != STATUS_VERIFIED;
    const size_t count = as_text ? json_array_size(exchange->texts) : exchange->answer.count;
    fprintf(out, ",\"row_count\":%zu", count);
    if (count > MOST_ROWS_KEPT) {
        return;
    }
    fputs(",\"rows\":[", out);
    for (size_t i = 0; i < count; i++) {
        fputs(i ? "," : "", out);
        if (as_text) {
            put_cells(out, json_array_get(exchange->texts, i));
        } else {
            put_row(out, &exchange->draw.query, &exchange->answer.rows[i]);
        }
    }
    fputs("]", out);
}

void transcript_add(FILE *out, const struct exchange *exchange)
{
    put_query(out, &exchange->draw, exchange->operation);
    fprintf(out, ",\"status\":\"%s\"", status_name(exchange->status));
    if (exchange->status == STATUS_WRONG) {
        put_text(out, "problem", exchange->problem.text, strlen(exchange->problem.text));
    }
    put_text(out, "statement", exchange->statement.data, exchange->statement.size);
    put_answer(out, exchange);
    fputs("}\n", out);
}
