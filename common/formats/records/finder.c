#include "common/formats/records/finder.h"

#include "common/base/memory.h"

enum { MAX_REMEMBERED_KEYS = 4096, LONGEST_REMEMBERED = 256 };

/* Names under which services send a list of records. */
static const char LIST_NAMES[] =
    "data,items,results,records,rows,messages,comments,replies,posts,"
    "tweets,statuses,mensajes,comentarios,respuestas,publicaciones,tuits";

static struct key_traits traits_of(struct finder *finder, struct span key)
{
    uint32_t number = names_find(&finder->keys, key);

    if (number != NAME_MISSING)
        return finder->traits[number];

    const struct input_options *options = finder->options;
    struct key_traits traits = {options->key == COLUMN_TEXT ? platforms_keyed_by(key) : 0,
                                name_suits(key, options->key, options)};

    if (finder->keys.count == MAX_REMEMBERED_KEYS)
        names_clear(&finder->keys);
    if (key.len <= LONGEST_REMEMBERED) {
        number = names_add(&finder->keys, key);
        RESERVE(finder->traits, finder->traits_capacity, (size_t)number + 1);
        finder->traits[number] = traits;
    }
    return traits;
}

bool is_fragments(const struct json *array)
{
    FOR_EACH_CHILD (item, array)
        if (item->kind != JSON_STRING
            && (!json_is(json_member(item, "text"), JSON_STRING) || json_member(item, "id") != NULL
                || (json_member(item, "type") == NULL && json_member(item, "emoticon") == NULL
                    && array[1].kind != JSON_STRING)))
            return false;
    return true;
}

static bool is_text(const struct json *member, enum aptness aptness)
{
    if (aptness != APT_SURELY)
        return aptness == APT_POSSIBLY && member->kind == JSON_STRING;
    return member->kind < JSON_ARRAY || (member->kind == JSON_ARRAY && is_fragments(member));
}

/* As in {"100001": {...}, "100002": {...}}, which is a list in all but form. */
static bool is_index(struct span key)
{
    return key.len > 0 && is_ascii_digit(key.data[0]) && is_ascii_digit(span_end(key)[-1]);
}

static bool has_nested_text(struct finder *finder, const struct json *object, bool is_nested)
{
    FOR_EACH_CHILD (member, object) {
        if (member->kind == JSON_OBJECT
                ? !is_index(member->key) && has_nested_text(finder, member, true)
                : is_nested && traits_of(finder, member->key).aptness == APT_SURELY
                    && is_text(member, APT_SURELY))
            return true;
    }
    return false;
}

static bool has_text_deeper(struct finder *finder, const struct json *object)
{
    const char *chosen = finder->options->chosen[finder->options->key];

    if (chosen == NULL)
        return has_nested_text(finder, object, false);

    const struct json *text = json_at(object, span_of(chosen));

    return chosen_number(chosen) > 0 || (text != NULL && is_text(text, APT_SURELY));
}

/* --records as jq would have it, ".data[]", is taken too. */
static struct span chosen_path(const struct finder *finder)
{
    struct span path = span_of(finder->options->records_path);

    path = span_after(path, span_starts(path, "."));
    path.len -= span_ends(path, "[]") ? 2 : 0;
    return path;
}

static bool at_path(const struct finder *finder, struct span path)
{
    return span_equal(buffer_span(&finder->path), path);
}

static bool may_have_posts_here(const struct finder *finder)
{
    return finder->options->records_path == NULL || finder->replies_depth > 0
        || at_path(finder, chosen_path(finder));
}

/* Whether whatever stands here is a record, and a bad one if it has no text. */
static bool expects_posts_here(const struct finder *finder)
{
    if (finder->options->records_path != NULL)
        return at_path(finder, chosen_path(finder)) && !finder->posts_are_platforms;
    return finder->path.len == 0
        || (finder->has_posts_path && !finder->posts_are_platforms
            && at_path(finder, buffer_span(&finder->posts_path)));
}

static void add(struct finder *finder, struct json_post found)
{
    RESERVE(finder->items, finder->capacity, finder->count + 1);
    finder->items[finder->count++] = found;
    finder->understood++;
}

static struct span shown_path(const struct buffer *path)
{
    return path->len > 0 ? buffer_span(path) : SPAN(".");
}

/* A platform's posts are its posts wherever they are, but of two other lists one may be no posts.
 */
static void add_post(struct finder *finder, struct json_post found)
{
    bool by_platform = found.platform != NULL;

    if (!finder->has_posts_path) {
        finder->has_posts_path = true;
        finder->posts_are_platforms = by_platform;
        finder->posts_path.len = 0;
        buffer_put(&finder->posts_path, buffer_span(&finder->path));
    } else if (!(by_platform && finder->posts_are_platforms)
               && !at_path(finder, buffer_span(&finder->posts_path))) {
        error_format(&finder->fault, NULL, 0,
                     "both \"%.*s\" and \"%.*s\" could hold the posts; choose one with --records",
                     SPAN_QUOTED(shown_path(&finder->posts_path)),
                     SPAN_QUOTED(shown_path(&finder->path)));
    }
    add(finder, found);
}

/* A user who names "data.text" sees the record with its wrapper on. */
static bool may_unwrap(const struct input_options *options, const char *inner)
{
    const char *given[] = {options->chosen[COLUMN_TEXT], options->chosen[COLUMN_LABEL],
                           options->chosen[COLUMN_ID], options->columns};
    const size_t len = strlen(inner);

    for (size_t i = 0; i < COUNT_OF(given); i++)
        for (struct span rest = span_of(given[i] != NULL ? given[i] : ""); rest.len > 0;
             span_cut(&rest, ','))
            if (span_starts(rest, inner) && rest.data[len] == '.')
                return false;
    return true;
}

static void visit(struct finder *finder, const struct json *value, const struct json *wrapper);
static void visit_member(struct finder *finder, struct span key, const struct json *value);

static const struct platform *tweet_platform(void)
{
    const struct platform *platform = PLATFORMS;

    while (!platform->is_tweet)
        platform++;
    return platform;
}

static bool visit_response(struct finder *finder, const struct json *root)
{
    const struct json *data = tweet_response(root);
    const size_t outside = finder->path.len;

    if (data == NULL || !may_unwrap(finder->options, "data") || finder->options->key != COLUMN_TEXT)
        return false;
    path_extend(&finder->path, SPAN("data"));
    included_from(&finder->included, root);

    bool wanted = may_have_posts_here(finder);

    for (const struct json *tweet = data + (data->kind == JSON_ARRAY);
         wanted && tweet < data + data->size; tweet += tweet->size)
        add_post(finder,
                 (struct json_post){tweet, root, tweet_platform(),
                                    .text = tweet_text(tweet, &finder->included)});
    finder->path.len = outside;
    return wanted;
}

static bool is_empty(const struct json *text)
{
    return text == NULL || (text->kind == JSON_ARRAY ? text->size == 1 : text->text.len == 0);
}

/* False if the record is not the platform's after all. */
static bool visit_platforms(struct finder *finder, struct json_post found, bool has_own_text)
{
    const struct platform *platform = found.platform;
    const struct json *replies = platform_field(platform->replies, found.value);

    if (platform->inner != NULL) {
        if (!may_unwrap(finder->options, platform->inner))
            return false;
        visit(finder, json_at(found.value, span_of(platform->inner)), found.value);
        return true;
    }
    included_from(&finder->included, NULL);
    found.text = platform->is_tweet ? tweet_text(found.value, &finder->included)
                                    : platform_field(platform->text, found.value);
    if (found.text == NULL && (has_own_text || !platform->may_lack_text))
        return false;
    if (platform_sign_holds(platform->service, found.value)
        || (platform->may_lack_text && is_empty(found.text)
            && !(has_own_text && finder->options->chosen[COLUMN_TEXT] != NULL)))
        finder->understood++;
    else
        add_post(finder, found);
    if (replies != NULL && replies->kind >= JSON_ARRAY) {
        const size_t outside = finder->path.len;

        finder->replies_depth++;
        path_extend(&finder->path, SPAN("replies"));
        visit(finder, replies, NULL);
        finder->path.len = outside;
        finder->replies_depth--;
    }
    return true;
}

static bool visit_post(struct finder *finder, const struct json *object, const struct json *wrapper)
{
    uint32_t platforms = 0;
    bool has_own_text = false;

    FOR_EACH_CHILD (member, object) {
        struct key_traits traits = traits_of(finder, member->key);

        platforms |= traits.platforms;
        has_own_text |= is_text(member, traits.aptness);
    }
    for (; platforms != 0; platforms &= platforms - 1) {
        const struct platform *platform = &PLATFORMS[__builtin_ctz(platforms)];

        if (platform_sign_holds(platform->signs, object)
            && visit_platforms(finder, (struct json_post){object, wrapper, .platform = platform},
                               has_own_text))
            return true;
    }
    /* Among a platform's replies, only its signs mark a post. */
    if (finder->replies_depth > 0 || (!has_own_text && !has_text_deeper(finder, object)))
        return false;
    add_post(finder, (struct json_post){object, .wrapper = wrapper});
    return true;
}

/* In a list of the user's choosing, or one named "tweets", each string is a text. */
static bool lists_texts_here(struct finder *finder)
{
    struct span name = path_last_part(buffer_span(&finder->path));

    if (finder->options->records_path != NULL)
        return at_path(finder, chosen_path(finder));
    return finder->replies_depth == 0
        && (finder->path.len == 0 || traits_of(finder, name).aptness == APT_POSSIBLY);
}

/* `value` is at the top, or an item of a list. */
static void visit(struct finder *finder, const struct json *value, const struct json *wrapper)
{
    const size_t understood = finder->understood;

    if (value->kind == JSON_ARRAY) {
        FOR_EACH_CHILD (item, value)
            visit(finder, item, NULL);
        finder->understood += value->size == 1
            && (expects_posts_here(finder)
                || loosely_listed(path_last_part(buffer_span(&finder->path)), LIST_NAMES));
        return;
    }
    if (value->kind == JSON_STRING && lists_texts_here(finder))
        add_post(finder, (struct json_post){.value = value});
    if (value->kind == JSON_OBJECT && !visit_response(finder, value)
        && !(may_have_posts_here(finder) && visit_post(finder, value, wrapper)))
        FOR_EACH_CHILD (member, value)
            visit_member(finder, member->key, member);
    if (finder->understood == understood && expects_posts_here(finder))
        add(finder, (struct json_post){.value = value, .is_stray = true});
}

static void visit_member(struct finder *finder, struct span key, const struct json *value)
{
    const size_t outside = finder->path.len;

    if (value->kind < JSON_ARRAY)
        return;
    if (value->kind == JSON_OBJECT && is_index(key)) {
        visit(finder, value, NULL);
        return;
    }
    path_extend(&finder->path, key);
    if (value->kind == JSON_ARRAY
        || (finder->options->records_path != NULL && at_path(finder, chosen_path(finder))))
        visit(finder, value, NULL);
    else
        FOR_EACH_CHILD (member, value)
            visit_member(finder, member->key, member);
    finder->path.len = outside;
}

/* A member of an object that was too large to be seen whole. */
static void visit_stray_member(struct finder *finder, const struct json_piece *piece)
{
    if (piece->value->kind == JSON_STRING && may_have_posts_here(finder)
        && traits_of(finder, piece->key).aptness != APT_NOT)
        error_format(&finder->fault, NULL, 0,
                     "a record of over %d MiB or a million values, with its text under \"%.*s\"; "
                     "split it or, if it holds the posts, give their path to --records",
                     RECORD_MAX >> 20, SPAN_QUOTED(piece->key));
    visit_member(finder, piece->key, piece->value);
}

bool finder_search(struct finder *finder, const struct json_piece *piece)
{
    finder->count = finder->path.len = 0;
    finder->fault.message[0] = '\0';
    included_from(&finder->included, NULL);
    buffer_put(&finder->path, piece->path);
    if (piece->is_member)
        visit_stray_member(finder, piece);
    else if (piece->value != NULL)
        visit(finder, piece->value, NULL);
    if (piece->is_top || piece->value == NULL) {
        if (finder->understood == 0 && finder->options->records_path != NULL)
            error_format(&finder->fault, NULL, 0, "no posts at \"%s\"; check --records",
                         finder->options->records_path);
        else if (finder->understood == 0)
            error_format(&finder->fault, NULL, 0,
                         "no list of posts; give its path to --records, and their text's key to "
                         "--text-column");
        finder->understood = 0;
        finder->has_posts_path = finder->posts_are_platforms = false;
    }
    if (error_is_set(&finder->fault))
        finder->count = 0;
    return !error_is_set(&finder->fault);
}

/* A post's entities and fragments have texts too, but no ids, and no name such as "data". */
static bool is_list_of_posts(struct finder *finder, const struct json *member)
{
    const struct json *first = json_item(member, 0);

    return json_is(first, JSON_OBJECT) && has_nested_text(finder, first, true)
        && (loosely_listed(member->key, LIST_NAMES) || json_member(first, "id") != NULL);
}

static bool lists_posts(struct finder *finder, const struct json *object)
{
    const size_t outside = finder->path.len;

    FOR_EACH_CHILD (member, object) {
        path_extend(&finder->path, member->key);
        if (member->kind == JSON_OBJECT ? lists_posts(finder, member)
                                        : is_list_of_posts(finder, member))
            return true;
        finder->path.len = outside;
    }
    return false;
}

const char *finder_other_posts(struct finder *finder, const struct json *object)
{
    finder->path.len = 0;
    return lists_posts(finder, object) ? buffer_string(&finder->path) : NULL;
}

void finder_free(struct finder *finder)
{
    free(finder->items);
    included_free(&finder->included);
    buffer_free(&finder->path);
    buffer_free(&finder->posts_path);
    names_free(&finder->keys);
    free(finder->traits);
}
