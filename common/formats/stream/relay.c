#include "common/formats/stream/relay.h"

#include "common/base/memory.h"

/* Prefixes "input." until the name is free. */
static void put_renamed(struct buffer *out, struct span name, const struct stream *in,
                        struct names *taken)
{
    char *renamed = string_from(name);
    uint32_t ntaken = taken->count;

    do {
        char *longer = string_printf("input.%s", renamed);

        free(renamed);
        renamed = longer;
    } while (stream_column(in, renamed) != NO_COLUMN
             || names_add(taken, span_of(renamed)) < ntaken);
    buffer_puts(out, renamed);
    free(renamed);
}

static void put_header(struct buffer *out, const struct relay *relay, const struct stream *in,
                       const struct names *added)
{
    struct names renamed = {0};

    for (size_t i = 0; i < relay->nkept; i++) {
        struct span name = names_get(&in->columns, relay->kept[i]);

        if (i > 0)
            buffer_putc(out, '\t');
        if (names_find(added, name) == NAME_MISSING)
            buffer_put(out, name);
        else
            put_renamed(out, name, in, &renamed);
    }
    names_free(&renamed);
    for (uint32_t i = 0; i < added->count; i++) {
        buffer_putc(out, '\t');
        buffer_put(out, names_get(added, i));
    }
}

bool relay_choose(struct relay *relay, const struct stream *in, bool (*drop)(struct span name),
                  struct error *err)
{
    *relay = (struct relay){.kept = allocate(in->columns.count, sizeof *relay->kept)};
    for (uint32_t column = 0; column < in->columns.count; column++)
        if (drop == NULL || !drop(names_get(&in->columns, column)))
            relay->kept[relay->nkept++] = column;
    return relay->nkept > 0
        || error_at(err, in->name, 1, "no column to pass on, not even \"id\"; add one");
}

bool relay_put_header(const struct relay *relay, const struct stream *in, const struct names *added,
                      struct output *out, struct error *err)
{
    put_header(&out->pending, relay, in, added);
    return output_end_row(out, err);
}

void relay_row(const struct relay *relay, const struct stream *in, struct buffer *out)
{
    if (relay->nkept == in->columns.count) {
        buffer_put(out, in->line);
        return;
    }
    for (size_t i = 0; i < relay->nkept; i++) {
        buffer_put(out, in->cells[relay->kept[i]]);
        buffer_putc(out, '\t');
    }
    out->len--;
}

void relay_free(struct relay *relay)
{
    free(relay->kept);
    *relay = (struct relay){0};
}
