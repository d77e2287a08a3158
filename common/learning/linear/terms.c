#include "common/learning/linear/terms.h"

#include "common/base/memory.h"
#include "common/language/text/visible.h"

#define WITH_SLACK(literal) ((struct span){literal "0123456789abcdef", sizeof(literal) - 1})

ALWAYS_INLINE struct atom atom_of(struct span text)
{
    return (struct atom){atom_hash(text), text};
}

/* Compares the bytes first, thanks to the slack: unlike the length, they rarely match. */
ALWAYS_INLINE bool is(struct span entry, const char *literal)
{
    return memcmp(entry.data, literal, strlen(literal)) == 0 && entry.len == strlen(literal);
}

ALWAYS_INLINE bool ends_sentence(struct span word)
{
    char first = word.data[0];

    return first == '.' || first == '!' || first == '?' || is(word, "…");
}

static struct atom atom_named(const struct short_name *name)
{
    return atom_of((struct span){name->text, name->len});
}

void gram_terms_start(struct gram_terms *terms, struct gram_reading reading)
{
    *terms = (struct gram_terms){
        .reading = reading,
        .edge = atom_of(WITH_SLACK("<s>")),
        .group = atom_of(WITH_SLACK("<group>")),
    };
    for (int tag = 0; tag < NCLASSES; tag++)
        terms->classes[tag] =
            atom_named(&CLASS_NAMES[reading.ignored & IGNORE_TAGS ? CLASS_X : tag]);
    for (int role = 0; role < NROLES; role++)
        terms->classes[NCLASSES + role] = atom_named(&ROLE_NAMES[role]);
}

ALWAYS_INLINE void add_views(const struct gram_terms *terms, struct atom *views,
                             const struct post_token *token, const struct atom **cue)
{
    unsigned role = terms->reading.unread_roles >> token->role & 1 ? ROLE_NONE : token->role;
    const struct atom *class = &terms->classes[role != ROLE_NONE ? NCLASSES + role : token->tag];

    views[VIEW_LEMMA] =
        atom_of(terms->reading.ignored & IGNORE_LEMMAS ? token->word : token->lemma);
    views[VIEW_CLASS] = *class;
    if ((terms->reading.ignored & IGNORE_IDENTITIES) != 0 && token->role == ROLE_IDENTITY)
        views[VIEW_WORD] = views[VIEW_LEMMA] = terms->group;
    views[VIEW_OUTLINE] = views[role_is_loaded(role) ? VIEW_CLASS : VIEW_WORD];
    views[VIEW_CUE] = **cue;
    *cue = role != ROLE_NONE ? class : *cue;
}

static bool same_word(const struct gram_term *a, const struct gram_term *b)
{
    return a->views[VIEW_WORD].hash == b->views[VIEW_WORD].hash;
}

void gram_terms_read(struct gram_terms *terms, const struct post *post)
{
    const struct atom *cue = &terms->edge;

    RESERVE(terms->storage, terms->capacity, post->ntokens + 2);
    struct gram_term *term = terms->terms = terms->storage + 1;

    for (uint32_t token = 0; token < post->ntokens; token++) {
        struct span word = post->tokens[token].word;

        if ((terms->reading.ignored & IGNORE_MENTIONS) != 0
            && (is(word, "@user") || is(word, "<link>") || is(word, EMOTE_STAND_IN)))
            continue;
        term->token = token;
        term->views[VIEW_WORD] = atom_of(word);
        if ((terms->reading.ignored & IGNORE_REPEATS) != 0 && term - terms->terms >= 2
            && same_word(term, term - 1) && same_word(term, term - 2))
            continue;
        if (terms->reading.source == TOKENS_ANALYSED)
            add_views(terms, term->views, &post->tokens[token], &cue);
        /* So a sentence reads much the same alone, with a full stop, or among others. */
        if (ends_sentence(word)) {
            cue = &terms->edge;
            term->views[VIEW_CLASS] = term->views[VIEW_OUTLINE] = terms->edge;
        }
        term++;
    }
    terms->count = (size_t)(term - terms->terms);
    for (int view = 0; view < NVIEWS; view++)
        terms->terms[-1].views[view] = term->views[view] = terms->edge;
}

void gram_terms_free(struct gram_terms *terms)
{
    free(terms->storage);
}
