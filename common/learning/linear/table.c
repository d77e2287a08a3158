#include "common/learning/linear/table.h"

#include "common/base/memory.h"

/* At this load, one bucket in eighty spills. */
enum { KEYS_PER_BUCKET = 3 };

struct ngram_table ngram_table_new(size_t count, size_t width)
{
    return (struct ngram_table){
        .count = count,
        .width = width,
        .keys = allocate(count, sizeof(uint64_t)),
        .weights = allocate((1 + count) * width + WEIGHT_LANES, sizeof(float)),
    };
}

static void insert(struct ngram_table *table, uint64_t key, uint32_t row)
{
    for (struct bucket *bucket = bucket_home(table, key);; bucket = bucket_next(table, bucket)) {
        for (int slot = 0; slot < BUCKET_SLOTS; slot++)
            if (bucket->checks[slot] == 0 || bucket->checks[slot] == bucket_check(key)) {
                bucket->checks[slot] = bucket_check(key);
                bucket->rows[slot] = row;
                return;
            }
        bucket->spills = 2;
    }
}

void ngram_table_index(struct ngram_table *table)
{
    table->nbuckets = table->count / KEYS_PER_BUCKET + 1;
    table->buckets = allocate_aligned(table->nbuckets, sizeof *table->buckets);
    for (uint32_t i = 0; i < table->count; i++)
        insert(table, table->keys[i], i + 1);
}

void ngram_table_free(struct ngram_table *table)
{
    free(table->keys);
    free(table->weights);
    free(table->buckets);
    buffer_free(&table->names);
}

void ngram_draft_add(struct ngram_draft *draft, struct ngram_entry entry)
{
    RESERVE(draft->entries, draft->capacity, draft->count + 1);
    draft->entries[draft->count++] = entry;
}

void ngram_draft_add_table(struct ngram_draft *draft, const struct ngram_table *table,
                           bool anonymous)
{
    struct span names = buffer_span(&table->names);

    for (size_t i = 0; i < table->count; i++) {
        struct span name = span_cut(&names, '\n');

        ngram_draft_add(draft,
                        (struct ngram_entry){table->keys[i],
                                             anonymous ? span_cut(&name, ' ') : name,
                                             ngram_table_row(table, i + 1), table->width});
    }
}

static int by_key(const void *left, const void *right)
{
    const struct ngram_entry *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->name.len < b->name.len) - (a->name.len > b->name.len);
}

struct ngram_table ngram_draft_finish(struct ngram_draft *draft, size_t width)
{
    struct ngram_table table = ngram_table_new(draft->count, width);

    if (draft->count > 0)
        qsort(draft->entries, draft->count, sizeof *draft->entries, by_key);
    table.count = 0;
    for (size_t i = 0; i < draft->count; i++) {
        const struct ngram_entry *entry = &draft->entries[i];

        if (i == 0 || entry->key != entry[-1].key) {
            table.keys[table.count++] = entry->key;
            buffer_put(&table.names, entry->name);
            buffer_putc(&table.names, '\n');
        }
        for (size_t k = 0; k < width; k++)
            ngram_table_row(&table, table.count)[k] += entry->weights[k % entry->width];
    }
    ngram_table_index(&table);
    free(draft->entries);
    *draft = (struct ngram_draft){0};
    return table;
}
