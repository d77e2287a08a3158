#include "common/language/spanish/dictionary.h"

#include "common/base/hash.h"
#include "common/language/spanish/sound.h"

const struct archive_kind DICTIONARY_KIND = {
    .name = "a table of word forms",
    .version = 1,
    .cure = "rebuild it with make",
};

bool dictionary_open(struct dictionary *dictionary, const char *path, struct error *err)
{
    struct archive *archive = &dictionary->archive;
    size_t size = 0;

    if (!archive_open(archive, &DICTIONARY_KIND, path, err))
        return false;
    dictionary->slots = archive_array(archive, "slots", sizeof(uint32_t), &dictionary->nslots, err);
    dictionary->groups = archive_array(archive, "groups", 1, &size, err);
    return dictionary->slots != NULL && dictionary->groups != NULL;
}

void dictionary_close(struct dictionary *dictionary)
{
    archive_close(&dictionary->archive);
}

static struct span take_text(const char **at)
{
    struct span text = {*at + 1, (unsigned char)**at};

    *at = span_end(text);
    return text;
}

static void read_group(const char *at, struct analyses *found)
{
    struct span form = SPAN("");

    found->count = (unsigned char)*at++;
    for (size_t i = 0; i < found->count; i++) {
        struct analysis *analysis = &found->items[i];

        memcpy(&analysis->morphology, at, sizeof analysis->morphology);
        at += sizeof analysis->morphology;
        struct span new_form = take_text(&at);

        if (new_form.len > 0)
            form = new_form;
        analysis->form.len = 0;
        spelling_append(&analysis->form, form);
        analysis->lemma = analysis->form;
        analysis->lemma.len = *at++;
        spelling_append(&analysis->lemma, take_text(&at));
    }
}

void dictionary_find(const struct dictionary *dictionary, struct span word, struct analyses *found)
{
    struct spelling sound = sound_of(word);
    uint64_t hash = hash_span(spelling_span(&sound));

    found->count = 0;
    for (size_t at = hash >> 32;; at++) {
        uint32_t slot = dictionary->slots[at & (dictionary->nslots - 1)];
        const char *group = dictionary->groups + slot % (1U << SLOT_OFFSET_BITS) * GROUP_ALIGNMENT;

        if (slot == 0)
            return;
        if (slot >> SLOT_OFFSET_BITS == hash >> 56 && load_u32(group) == (uint32_t)hash) {
            read_group(group + sizeof(uint32_t), found);
            return;
        }
    }
}
