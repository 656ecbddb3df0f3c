#include "journal.h"

#include "checker.h"
#include "custom.h"
#include "output.h"
#include "transcript.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char SCRATCH_NAME[] = "answers.scratch";
static const char NAME[] = "answers.jsonl";

struct record {
    struct journal_entry entry;
    size_t statement_size;
    size_t texts_size;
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
                 const struct buffer *statement, const struct answer *answer, const json_t *texts)
{
    char *json = texts ? json_dumps(texts, JSON_COMPACT) : NULL;
    const struct record record = {entry, statement->size, json ? strlen(json) : 0, answer->count};
    flockfile(journal->scratch);
    fwrite(&record, sizeof record, 1, journal->scratch);
    fwrite(statement->size ? statement->data : "", 1, statement->size, journal->scratch);
    fputs(json ? json : "", journal->scratch);
    if (answer->count) {
        fwrite(answer->rows, sizeof *answer->rows, answer->count, journal->scratch);
    }
    funlockfile(journal->scratch);
    free(json);
}

static bool is_right(const struct point *point, struct exchange *exchange)
{
    const struct query *query = &exchange->draw.query;
    if (exchange->draw.entry->cycle) {
        struct answer expected = {0};
        cycle_expect(&point->source, query, &expected);
        /* An empty answer would agree with a database that has lost the window. */
        const bool right =
            (expected.count || FAIL(&exchange->problem, "the window holds no whole cycle")) &&
            checker_matches(query, &expected, &exchange->answer, &exchange->problem);
        answer_free(&expected);
        return right;
    }
    if (exchange->draw.entry->statement &&
        !custom_answer(exchange->texts, query, &exchange->answer, &exchange->problem)) {
        return false;
    }
    return (point_writers(point) &&
            checker_accepts_newer(&point->source, query, &exchange->answer)) ||
           checker_accepts(&point->source, query, &exchange->answer, &exchange->problem);
}

static void judge(const struct point *point, struct exchange *exchange, struct verdict *verdict)
{
    verdict->checked++;
    exchange->problem = (struct error){0};
    exchange->status = STATUS_VERIFIED;
    if (exchange->draw.entry->unchecked) {
        exchange->status = STATUS_UNCHECKED;
        verdict->unchecked++;
    } else if (!is_right(point, exchange)) {
        exchange->status = STATUS_WRONG;
        verdict->wrong++;
        error_set(&verdict->problem, "%s query %" PRId64 ": %s", exchange->draw.entry->name,
                  exchange->operation + 1, exchange->problem.text);
    }
}

static bool read_exchange(FILE *in, const struct record *record, struct exchange *out)
{
    const size_t size = record->statement_size + record->texts_size;
    out->statement.size = out->answer.count = 0;
    char *text = buffer_reserve(&out->statement, size);
    struct answer_row *rows = answer_extend(&out->answer, record->rows);
    if (fread(text, 1, size, in) != size ||
        fread(rows, sizeof *rows, record->rows, in) != record->rows) {
        return false;
    }
    out->operation = record->entry.operation;
    out->statement.size = record->statement_size;
    json_decref(out->texts);
    out->texts = record->texts_size
                     ? json_loadb(text + record->statement_size, record->texts_size, 0, NULL)
                     : NULL;
    return out->texts || !record->texts_size;
}

bool journal_check(struct journal *journal, const struct point *point, struct progress *progress,
                   struct verdict *verdicts, struct error *error)
{
    FILE *in = journal->scratch;
    if (fflush(in) != 0 || ferror(in) || fseek(in, 0, SEEK_SET) != 0) {
        return FAIL(error, "cannot keep the answers: is the client's disk full?");
    }
    FILE *out = output_open(NAME, error);
    struct exchange exchange = {0};
    bool whole = out != NULL;
    for (struct record record; whole && fread(&record, sizeof record, 1, in) == 1;) {
        whole = read_exchange(in, &record, &exchange);
        if (whole) {
            const struct journal_entry *entry = &record.entry;
            draw_query(&point->groups[entry->group].mix, &point->source, entry->operation,
                       entry->ticks, &exchange.draw);
            judge(point, &exchange, &verdicts[entry->group]);
            transcript_add(out, &exchange);
            progress_add(progress, 1);
        }
    }
    draw_free(&exchange.draw);
    answer_free(&exchange.answer);
    buffer_free(&exchange.statement);
    json_decref(exchange.texts);
    whole = (whole && !ferror(in)) || FAIL(error, "cannot read the answers back");
    return output_close(out, NAME, error) && whole;
}
