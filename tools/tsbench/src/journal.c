#include "journal.h"

#include "checker.h"
#include "output.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char SCRATCH_NAME[] = "answers.scratch";
static const char NAME[] = "answers.jsonl";
enum { MOST_ROWS_KEPT = 1000 };

struct record {
    struct journal_entry entry;
    size_t statement_size;
    size_t rows;
};

bool journal_open(struct journal *journal, struct error *error)
{
    journal->scratch = output_open(SCRATCH_NAME, error);
    unlink(SCRATCH_NAME);
    return journal->scratch != NULL;
}

void journal_close(struct journal *journal)
{
    if (journal->scratch) {
        fclose(journal->scratch);
    }
}

void journal_add(struct journal *journal, struct journal_entry entry,
                 const struct buffer *statement, const struct answer *answer)
{
    const struct record record = {entry, statement->size, answer->count};
    flockfile(journal->scratch);
    fwrite(&record, sizeof record, 1, journal->scratch);
    fwrite(statement->data, 1, statement->size, journal->scratch);
    if (answer->count) {
        fwrite(answer->rows, sizeof *answer->rows, answer->count, journal->scratch);
    }
    funlockfile(journal->scratch);
}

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

static void put_answer(FILE *out, const struct query *query, const struct answer *answer)
{
    fprintf(out, ",\"row_count\":%zu", answer->count);
    if (answer->count <= MOST_ROWS_KEPT) {
        fputs(",\"rows\":[", out);
        for (size_t i = 0; i < answer->count; i++) {
            fputs(i ? "," : "", out);
            put_row(out, query, &answer->rows[i]);
        }
        fputs("]", out);
    }
}

static void judge(FILE *out, const struct source *source, const struct draw *draw,
                  int64_t operation, const struct answer *answer, struct verdict *verdict)
{
    struct error problem = {0};
    const bool right = checker_accepts(source, &draw->query, answer, &problem);
    verdict->checked++;
    fprintf(out, ",\"status\":\"%s\"", right ? "verified" : "wrong");
    if (!right) {
        verdict->wrong++;
        error_set(&verdict->problem, "%s query %" PRId64 ": %s", draw->entry->name, operation + 1,
                  problem.text);
        put_text(out, "problem", problem.text, strlen(problem.text));
    }
}

bool journal_check(struct journal *journal, const struct point *point, struct progress *progress,
                   struct verdict *verdicts, struct error *error)
{
    FILE *in = journal->scratch;
    if (fflush(in) != 0 || ferror(in) || fseek(in, 0, SEEK_SET) != 0) {
        return FAIL(error, "cannot keep the answers: is the client's disk full?");
    }
    FILE *out = output_open(NAME, error);
    struct buffer statement = {0};
    struct answer answer = {0};
    struct draw draw = {0};
    bool whole = out != NULL;
    for (struct record record; whole && fread(&record, sizeof record, 1, in) == 1;) {
        char *text = buffer_reserve(&statement, record.statement_size);
        answer.count = 0;
        struct answer_row *rows = answer_extend(&answer, record.rows);
        whole = (fread(text, 1, record.statement_size, in) == record.statement_size &&
                 fread(rows, sizeof *rows, record.rows, in) == record.rows) ||
                FAIL(error, "cannot read the answers back");
        if (whole) {
            const struct journal_entry *entry = &record.entry;
            draw_query(&point->groups[entry->group].mix, &point->source, entry->operation,
                       entry->ticks, &draw);
            put_query(out, &draw, entry->operation);
            judge(out, &point->source, &draw, entry->operation, &answer, &verdicts[entry->group]);
            put_text(out, "statement", text, record.statement_size);
            put_answer(out, &draw.query, &answer);
            fputs("}\n", out);
            progress_add(progress, 1);
        }
    }
    draw_free(&draw);
    answer_free(&answer);
    buffer_free(&statement);
    whole = whole && (!ferror(in) || FAIL(error, "cannot read the answers back"));
    return output_close(out, NAME, error) && whole;
}
