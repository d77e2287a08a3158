#include "common/learning/core/task.h"

#include "common/base/memory.h"
#include "common/base/utf8.h"

char *head_column(const struct head *head, const char *prefix, const char *stem)
{
    return string_printf("%s%s%s%s", prefix, stem, head->name[0] != '\0' ? "." : "", head->name);
}

void task_add_head(struct task *task, struct span name, const struct names *classes)
{
    task->heads = reallocate(task->heads, task->nheads + 1, sizeof *task->heads);

    struct head *head = &task->heads[task->nheads++];

    *head = (struct head){.name = string_from(name), .first = task->noutputs};
    if (classes != NULL)
        names_add_all(&head->classes, classes);
    head->width = head_is_binary(head) ? 1 : head->classes.count;
    task->noutputs += head->width;
}

const struct head *task_find(const struct task *task, struct span name)
{
    for (size_t h = 0; h < task->nheads; h++)
        if (span_is(name, task->heads[h].name))
            return &task->heads[h];
    return NULL;
}

bool task_is_simple(const struct task *task)
{
    return task->nheads == 1 && task->heads[0].name[0] == '\0' && head_is_binary(task->heads);
}

struct task task_copy(const struct task *task)
{
    struct task copy = {0};

    for (size_t h = 0; h < task->nheads; h++)
        task_add_head(&copy, span_of(task->heads[h].name), &task->heads[h].classes);
    return copy;
}

bool task_equal(const struct task *a, const struct task *b)
{
    bool equal = a->nheads == b->nheads;

    for (size_t h = 0; equal && h < a->nheads; h++)
        equal = strcmp(a->heads[h].name, b->heads[h].name) == 0
            && span_equal(buffer_span(&a->heads[h].classes.text),
                          buffer_span(&b->heads[h].classes.text));
    return equal;
}

/* A line for each head: its name, then a tab before each class. Names are kept as the stream has
 * them, escaped, so they hold neither. */
void task_save(const struct task *task, struct buffer *storage, struct archive_writer *writer)
{
    for (const struct head *head = task->heads; head < task->heads + task->nheads; head++) {
        buffer_puts(storage, head->name);
        for (uint32_t k = 0; k < head->classes.count; k++)
            buffer_printf(storage, "\t%s", names_get(&head->classes, k).data);
        buffer_putc(storage, '\n');
    }
    archive_add(writer, "task", storage->data, storage->len);
}

static bool load_head(struct task *task, struct span line)
{
    struct span name = span_cut(&line, '\t');
    struct names classes = {0};
    bool sound = task->nheads < MAX_HEADS && task_find(task, name) == NULL;

    for (uint32_t k = 0; sound && line.len > 0; k++)
        sound = k < MAX_OUTPUTS && names_add(&classes, span_cut(&line, '\t')) == k;
    task_add_head(task, name, &classes);
    sound = sound && classes.count != 1 && task->noutputs <= MAX_OUTPUTS;
    names_free(&classes);
    return sound;
}

bool task_load(struct task *task, const struct archive *archive, struct error *err)
{
    struct span rest = SPAN("\n");

    if (archive->version > 1)
        rest.data = archive_array(archive, "task", 1, &rest.len, err);

    bool sound = rest.data != NULL && rest.len > 0 && utf8_valid_prefix(rest) == rest.len
        && memchr(rest.data, '\0', rest.len) == NULL;

    while (sound && rest.len > 0)
        sound = load_head(task, span_cut(&rest, '\n'));
    return sound || archive_damaged(archive, "task", err);
}

void task_free(struct task *task)
{
    for (size_t h = 0; h < task->nheads; h++) {
        free(task->heads[h].name);
        names_free(&task->heads[h].classes);
    }
    free(task->heads);
    *task = (struct task){0};
}
