#include "common/language/spanish/compile.h"

#include "common/base/hash.h"
#include "common/base/memory.h"
#include "common/language/spanish/dictionary.h"
#include "common/language/spanish/sound.h"

struct collected_form {
    uint32_t sound, form, lemma;
    struct morphology morphology;
    uint64_t rank; /* within its sound: lower is likelier */
};

void collect_form(struct form_collection *collection, struct span form, struct span lemma,
                  struct morphology morphology)
{
    struct spelling sound = sound_of(form);
    /* "Era" is more often said of someone else than of oneself, and where two verbs share a form,
     * as vender and vendar do "vendo", the one in -ar is seldom meant. */
    uint64_t rank = (uint64_t)collection->source << 8 | (morphology.class == CLASS_PROPN) << 7
        | morphology.tense << 3 | (3 - morphology.person) << 1 | span_ends(lemma, "ar");

    if (form.len == 0 || form.len > SPELLING_MAX || lemma.len > SPELLING_MAX)
        return;
    RESERVE(collection->forms, collection->capacity, collection->count + 1);
    struct collected_form *collected = &collection->forms[collection->count];

    collected->sound = names_add(&collection->sounds, spelling_span(&sound));
    collected->form = names_add(&collection->words, form);
    collected->lemma = names_add(&collection->words, lemma);
    collected->morphology = morphology;
    collected->rank = rank << 32 | collection->count++;
}

static int by_sound_then_rank(const void *left, const void *right)
{
    const struct collected_form *a = left, *b = right;

    if (a->sound != b->sound)
        return a->sound < b->sound ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* A repeat, or a guess about a form that is known for sure as more than a name. */
static bool is_redundant(const struct collected_form *group, const struct collected_form *form)
{
    for (const struct collected_form *earlier = group; earlier < form; earlier++) {
        struct morphology known = earlier->morphology;

        if (earlier->form != form->form)
            continue;
        if (form->morphology.rare && !known.rare && known.class != CLASS_PROPN)
            return true;
        if (earlier->lemma == form->lemma && load_u32(&known) == load_u32(&form->morphology))
            return true;
    }
    return false;
}

static void put_text(struct buffer *out, struct span text)
{
    buffer_putc(out, (char)text.len);
    buffer_put(out, text);
}

static void put_group(struct buffer *out, const struct names *words,
                      const struct collected_form *group, const struct collected_form *end)
{
    size_t count_at = out->len, count = 0;
    uint32_t last_form = NAME_MISSING;

    buffer_putc(out, 0);
    for (const struct collected_form *at = group; at < end && count < MAX_ANALYSES; at++) {
        struct span form = names_get(words, at->form), lemma = names_get(words, at->lemma);
        size_t shared = 0;

        if (is_redundant(group, at))
            continue;
        while (shared < form.len && shared < lemma.len && form.data[shared] == lemma.data[shared])
            shared++;
        buffer_append(out, &at->morphology, sizeof at->morphology);
        put_text(out, at->form == last_form ? SPAN("") : form);
        buffer_putc(out, (char)shared);
        put_text(out, span_after(lemma, shared));
        last_form = at->form;
        count++;
    }
    out->data[count_at] = (char)count;
}

static void fill_table(const struct form_collection *collection, uint32_t *slots, size_t nslots,
                       struct buffer *groups)
{
    const struct collected_form *end = collection->forms + collection->count;

    buffer_putc(groups, 0); /* no group may be at offset 0 */
    for (const struct collected_form *group = collection->forms, *next; group < end; group = next) {
        uint64_t hash = hash_span(names_get(&collection->sounds, group->sound));
        size_t at = hash >> 32;

        for (next = group; next < end && next->sound == group->sound;)
            next++;
        while (slots[at & (nslots - 1)] != 0)
            at++;
        while (groups->len % GROUP_ALIGNMENT != 0)
            buffer_putc(groups, 0);
        slots[at & (nslots - 1)] = (hash >> 56) << SLOT_OFFSET_BITS | groups->len / GROUP_ALIGNMENT;
        buffer_append(groups, &(uint32_t){(uint32_t)hash}, sizeof(uint32_t));
        put_group(groups, &collection->words, group, next);
    }
}

bool save_forms(struct form_collection *collection, const char *path, struct error *err)
{
    struct archive_writer writer = {0};
    struct buffer groups = {0};
    size_t nslots = 1;
    bool ok = false;

    while (2 * nslots <= 3 * (size_t)collection->sounds.count)
        nslots *= 2;
    uint32_t *slots = allocate(nslots, sizeof *slots);

    qsort(collection->forms, collection->count, sizeof *collection->forms, by_sound_then_rank);
    fill_table(collection, slots, nslots, &groups);
    if (groups.len / GROUP_ALIGNMENT >> SLOT_OFFSET_BITS != 0) {
        error_format(err, path, 0, "too many word forms for the table; raise GROUP_ALIGNMENT");
    } else {
        archive_add(&writer, "slots", slots, nslots * sizeof *slots);
        archive_add(&writer, "groups", groups.data, groups.len);
        ok = archive_save(&writer, &DICTIONARY_KIND, path, err);
    }
    free(slots);
    buffer_free(&groups);
    names_free(&collection->words);
    names_free(&collection->sounds);
    free(collection->forms);
    return ok;
}
