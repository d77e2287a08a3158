#include "common/learning/bert/tokenizer_file.h"

#include <math.h>

#include "common/base/file.h"
#include "common/base/utf8.h"
#include "common/learning/bert/json_file.h"
#include "common/learning/bert/unigram.h"

enum { DEFAULT_WORD_CHARACTERS = 100 };

struct reader {
    struct subwords *subwords;
    const char *path;
    struct error *err;
};

static bool damaged(const struct reader *reader, const char *part)
{
    return error_at(reader->err, reader->path, 0,
                    "damaged: its %s is missing or wrong; download it again", part);
}

static bool require(const struct reader *reader, const char *part, const char *found,
                    const char *supported)
{
    return strcmp(found, supported) == 0
        || error_at(reader->err, reader->path, 0,
                    "its %s is \"%.60s\", where only \"%s\" is supported; see bronca-checkpoint(5)",
                    part, found, supported);
}

static const char *type_of(const struct json *step)
{
    return json_string(json_member(step, "type"), "none");
}

static bool require_step(const struct reader *reader, const struct json *root, const char *step,
                         const char *supported)
{
    return require(reader, step, type_of(json_member(root, step)), supported);
}

static bool read_id(const struct json *value, uint32_t *id)
{
    size_t size = 0;
    bool ok = json_size(value, UINT32_MAX, &size);

    *id = (uint32_t)size;
    return ok;
}

static bool find_id(const struct reader *reader, const char *spelling, uint32_t *id)
{
    const struct piece *piece = subwords_find(reader->subwords, span_of(spelling));

    if (piece == NULL)
        return error_at(reader->err, reader->path, 0,
                        "its vocabulary lacks \"%.60s\"; download it again", spelling);
    *id = piece->id;
    return true;
}

/* The two files that hold these settings have their own names for two of them. */
static struct subword_rules wordpiece_rules(const struct json *settings, const char *lowercase_key,
                                            const char *ideographs_key)
{
    bool lowercase = json_flag(json_member(settings, lowercase_key), true);

    return (struct subword_rules){
        .kind = SUBWORDS_WORDPIECE,
        .max_word_characters = DEFAULT_WORD_CHARACTERS,
        .drop_controls = json_flag(json_member(settings, "clean_text"), true),
        .isolate_ideographs = json_flag(json_member(settings, ideographs_key), true),
        .strip_accents = json_flag(json_member(settings, "strip_accents"), lowercase),
        .lowercase = lowercase,
    };
}

static bool read_wordpiece(const struct reader *reader, const struct json *root,
                           const struct json *model)
{
    struct subword_rules *rules = &reader->subwords->rules;
    const struct json *vocabulary = json_member(model, "vocab");

    *rules = wordpiece_rules(json_member(root, "normalizer"), "lowercase", "handle_chinese_chars");
    if (!json_is(vocabulary, JSON_OBJECT)
        || !read_id(json_member(model, "max_input_chars_per_word"), &rules->max_word_characters))
        return damaged(reader, "model");
    FOR_EACH_CHILD (entry, vocabulary)
        if (!read_id(entry, &subwords_add(reader->subwords, entry->key)->id))
            return damaged(reader, "vocabulary");
    return require_step(reader, root, "normalizer", "BertNormalizer")
        && require_step(reader, root, "pre_tokenizer", "BertPreTokenizer")
        && require(reader, "continuing_subword_prefix",
                   json_string(json_member(model, "continuing_subword_prefix"), ""), "##")
        && find_id(reader, json_string(json_member(model, "unk_token"), ""), &rules->unknown);
}

static bool decode_base64(const char *text, struct buffer *out)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0, count = 0;

    for (; *text != '\0' && *text != '='; text++) {
        const char *digit = strchr(digits, *text);

        if (digit == NULL)
            return false;
        bits = bits << 6 | (uint32_t)(digit - digits);
        count += 6;
        if (count >= 8) {
            count -= 8;
            buffer_putc(out, (char)(bits >> count));
        }
    }
    return true;
}

/* Words are split at white space, and each gets the mark before it. */
static bool check_word_marking(const struct reader *reader, const struct json *root)
{
    const struct json *steps = json_member(json_member(root, "pre_tokenizer"), "pretokenizers");
    const struct json *marking = json_item(steps, 1);
    bool marks = json_flag(json_member(marking, "add_prefix_space"), true);

    return require_step(reader, root, "pre_tokenizer", "Sequence")
        && require(reader, "first pre_tokenizer", type_of(json_item(steps, 0)), "WhitespaceSplit")
        && require(reader, "second pre_tokenizer", type_of(marking), "Metaspace")
        && require(reader, "third pre_tokenizer", type_of(json_item(steps, 2)), "none")
        && require(reader, "replacement", json_string(json_member(marking, "replacement"), ""),
                   UNIGRAM_WORD_MARK)
        && require(reader, "prepend_scheme",
                   marks ? json_string(json_member(marking, "prepend_scheme"), "always") : "never",
                   "always");
}

/* `tokenizers` rounds the digits to a double and then divides, which can miss the nearest
 * double. That last bit decides between "n nn" and "nn n", so we round as it does. */
static double read_score(const struct json *score)
{
    enum { MAX_DIGITS = 19 };
    const char *text = json_is(score, JSON_SCALAR) ? score->text.data : "";
    const char *point = strchr(text, '.');
    uint64_t digits = 0;
    double divisor = 1;

    if (text[0] != '-' || point == NULL || strpbrk(text, "eE") != NULL
        || strlen(text) > MAX_DIGITS + strlen("-."))
        return json_number(score, NAN);
    for (const char *at = text + 1; *at != '\0'; at++) {
        if (at != point)
            digits = digits * 10 + (uint64_t)(*at - '0');
        if (at > point)
            divisor *= 10;
    }
    return -(double)digits / divisor;
}

static bool read_unigram(const struct reader *reader, const struct json *root,
                         const struct json *model)
{
    struct subwords *subwords = reader->subwords;
    const struct json *vocabulary = json_member(model, "vocab");
    const struct json *charmap =
        json_member(json_member(root, "normalizer"), "precompiled_charsmap");
    uint32_t id = 0;

    subwords->rules.kind = SUBWORDS_UNIGRAM;
    if (json_is(vocabulary, JSON_ARRAY))
        FOR_EACH_CHILD (entry, vocabulary)
            *subwords_add(subwords, span_of(json_string(json_item(entry, 0), ""))) =
                (struct piece){.score = read_score(json_item(entry, 1)), .id = id++};
    return require(reader, "byte_fallback",
                   json_flag(json_member(model, "byte_fallback"), false) ? "true" : "false",
                   "false")
        && require_step(reader, root, "normalizer", "Precompiled")
        && check_word_marking(reader, root)
        && (decode_base64(json_string(charmap, ""), &subwords->charmap)
            || damaged(reader, "precompiled_charsmap"))
        && (read_id(json_member(model, "unk_id"), &subwords->rules.unknown)
            || damaged(reader, "unk_id"));
}

static bool read_model(const struct reader *reader, const struct json *root)
{
    const struct json *model = json_member(root, "model");
    /* Old files do not name the model's type. */
    const char *implied = json_member(model, "merges") != NULL ? "BPE"
        : json_member(model, "unk_id") != NULL                 ? "Unigram"
                                                               : "WordPiece";
    const char *type = json_string(json_member(model, "type"), implied);

    if (strcmp(type, "WordPiece") == 0)
        return read_wordpiece(reader, root, model);
    if (strcmp(type, "Unigram") == 0)
        return read_unigram(reader, root, model);
    return error_at(reader->err, reader->path, 0,
                    "a %.60s tokeniser; only WordPiece and Unigram are supported", type);
}

static bool read_added_tokens(const struct reader *reader, const struct json *tokens)
{
    if (!json_is(tokens, JSON_ARRAY))
        return true;
    FOR_EACH_CHILD (token, tokens) {
        struct span spelling = span_of(json_string(json_member(token, "content"), ""));
        struct piece *piece = subwords_add(reader->subwords, spelling);

        if (json_flag(json_member(token, "single_word"), false)
            || !json_flag(json_member(token, "special"), false))
            return error_at(reader->err, reader->path, 0,
                            "it adds the word \"%.*s\"; only special tokens may be added",
                            SPAN_QUOTED(spelling));
        if (spelling.len == 0 || !read_id(json_member(token, "id"), &piece->id))
            return damaged(reader, "list of added tokens");
        piece->is_added = true;
    }
    return true;
}

static const char *template_token(const struct json *template, size_t index)
{
    const struct json *token = json_member(json_item(template, index), "SpecialToken");

    return json_string(json_member(token, "id"), "");
}

/* The tokens that go before and after a text. */
static bool read_ends(const struct reader *reader, const struct json *root)
{
    struct subword_rules *rules = &reader->subwords->rules;
    const struct json *processor = json_member(root, "post_processor");
    const struct json *template = json_member(processor, "single");
    const char *type = type_of(processor);

    if (strcmp(type, "BertProcessing") == 0 || strcmp(type, "RobertaProcessing") == 0)
        return (read_id(json_item(json_member(processor, "cls"), 1), &rules->first)
                && read_id(json_item(json_member(processor, "sep"), 1), &rules->last))
            || damaged(reader, "post_processor");
    return require(reader, "post_processor", type, "TemplateProcessing")
        && (json_length(template) == 3 || damaged(reader, "template of a text between two tokens"))
        && find_id(reader, template_token(template, 0), &rules->first)
        && find_id(reader, template_token(template, 2), &rules->last);
}

bool tokenizer_read_json(struct subwords *subwords, const char *path, struct error *err)
{
    struct reader reader = {subwords, path, err};
    struct json_file file;
    bool ok = json_file_read(&file, path, err) && read_model(&reader, file.root)
        && read_added_tokens(&reader, json_member(file.root, "added_tokens"))
        && read_ends(&reader, file.root);

    json_file_close(&file);
    return ok;
}

static bool read_list(const struct reader *reader)
{
    static const char *const specials[] = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"};
    struct subwords *subwords = reader->subwords;
    struct span file;

    if (!file_map(reader->path, &file, reader->err))
        return false;
    struct span rest = without_byte_order_mark(file);
    bool is_text = memchr(file.data, '\0', file.len) == NULL;

    for (uint32_t id = 0; is_text && rest.len > 0; id++)
        subwords_add(subwords, span_trim(span_cut(&rest, '\n')))->id = id;
    file_unmap(file);
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (subwords_find(subwords, span_of(specials[i])) != NULL)
            subwords_add(subwords, span_of(specials[i]))->is_added = true;
    return is_text || error_at(reader->err, reader->path, 0, "not UTF-8 text; download it again");
}

bool tokenizer_read_list(struct subwords *subwords, const char *path, const char *settings_path,
                         struct error *err)
{
    struct reader reader = {subwords, path, err};
    struct subword_rules *rules = &subwords->rules;
    struct json_file settings = {0};
    bool ok = settings_path == NULL || json_file_read(&settings, settings_path, err);

    *rules = wordpiece_rules(settings.root, "do_lower_case", "tokenize_chinese_chars");
    json_file_close(&settings);
    return ok && read_list(&reader) && find_id(&reader, "[UNK]", &rules->unknown)
        && find_id(&reader, "[CLS]", &rules->first) && find_id(&reader, "[SEP]", &rules->last);
}
