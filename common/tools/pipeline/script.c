#include "common/tools/pipeline/script.h"

#include "common/tools/pipeline/programs.h"

/* Without "=", which would make a first word an assignment. */
static const char HARMLESS[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@";

void script_put_word(struct buffer *out, const char *word)
{
    if (word[0] != '\0' && word[strspn(word, HARMLESS)] == '\0') {
        buffer_puts(out, word);
        return;
    }
    buffer_putc(out, '\'');
    for (; *word != '\0'; word++)
        buffer_put(out, *word == '\'' ? SPAN("'\\''") : (struct span){word, 1});
    buffer_putc(out, '\'');
}

static void put_after(struct buffer *out, const char *lead, const char *word)
{
    if (word == NULL)
        return;
    buffer_puts(out, lead);
    script_put_word(out, word);
}

static void put_job(struct buffer *out, const struct job *job)
{
    for (size_t i = 0; i < job->count; i++) {
        const struct strings *argv = &job->processes[i];

        put_after(out, i > 0 ? " | " : "", program_short_name(argv->items[0]));
        for (size_t word = 1; word < argv->count; word++)
            put_after(out, " ", argv->items[word]);
        put_after(out, " < ", i == 0 ? job->input : NULL);
    }
    put_after(out, " > ", job->output);
}

void script_put_plan(struct buffer *out, const struct plan *plan, const char *made)
{
    static const char then[] = " &&\n";

    put_after(out, "mkdir -p -- ", made);
    for (size_t i = 0; i < plan->count; i++) {
        buffer_puts(out, i > 0 || made != NULL ? then : "");
        put_job(out, &plan->jobs[i]);
    }
    for (size_t i = 0; i < plan->nreading; i++) {
        buffer_puts(out, i == 0 ? then : "");
        put_after(out, i == 0 ? "rm " : " ", plan->jobs[i].output);
    }
    buffer_putc(out, '\n');
}
