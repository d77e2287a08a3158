#include "common/learning/bert/tokenizer_file.h"

#include <math.h>

#include "common/base/file.h"
#include "common/base/utf8.h"
#include "common/learning/bert/json_file.h"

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

static bool read_vocabulary(const struct reader *reader, const struct json *model)
{
    const struct json *vocabulary = json_member(model, "vocab");

    if (!json_is(vocabulary, JSON_OBJECT))
        return damaged(reader, "model");
    FOR_EACH_CHILD (entry, vocabulary)
        if (!read_id(entry, &subwords_add(reader->subwords, span_of(entry->key.data))->id))
            return damaged(reader, "vocabulary");
    return true;
}

static bool require_text(const struct reader *reader, const struct json *part, const char *key,
                         const char *supported)
{
    return require(reader, key, json_string(json_member(part, key), ""), supported);
}

/* `supported` is also what an absent flag means. */
static bool require_flag(const struct reader *reader, const struct json *part, const char *key,
                         bool supported)
{
    static const char *const words[] = {"false", "true"};

    return require(reader, key, words[json_flag(json_member(part, key), supported)],
                   words[supported]);
}

static bool read_wordpiece(const struct reader *reader, const struct json *root,
                           const struct json *model)
{
    struct subword_rules *rules = &reader->subwords->rules;

    *rules = wordpiece_rules(json_member(root, "normalizer"), "lowercase", "handle_chinese_chars");
    return read_vocabulary(reader, model)
        && (read_id(json_member(model, "max_input_chars_per_word"), &rules->max_word_characters)
            || damaged(reader, "model"))
        && require_step(reader, root, "normalizer", "BertNormalizer")
        && require_step(reader, root, "pre_tokenizer", "BertPreTokenizer")
        && require_text(reader, model, "continuing_subword_prefix", "##")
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

/* A stage of a tokeniser is one step, or a Sequence of them under `list`. NULL past the last. */
static const struct json *step_of(const struct json *stage, const char *list, size_t index)
{
    if (strcmp(type_of(stage), "Sequence") == 0)
        return json_item(json_member(stage, list), index);
    return index == 0 ? stage : NULL;
}

static const struct json *normalizer_of(const struct json *root, size_t index)
{
    return step_of(json_member(root, "normalizer"), "normalizers", index);
}

static const struct json *splitter_of(const struct json *root, size_t index)
{
    return step_of(json_member(root, "pre_tokenizer"), "pretokenizers", index);
}

static bool is_step(const struct json *step, const char *type)
{
    return strcmp(type_of(step), type) == 0;
}

/* Splitter number `index` is the last, and puts the mark before each word. */
static bool check_word_marking(const struct reader *reader, const struct json *root, size_t index)
{
    const struct json *marking = splitter_of(root, index);
    bool marks = json_flag(json_member(marking, "add_prefix_space"), true);

    return require(reader, "pre_tokenizer", type_of(marking), "Metaspace")
        && require(reader, "next pre_tokenizer", type_of(splitter_of(root, index + 1)), "none")
        && require_text(reader, marking, "replacement", WORD_MARK)
        && require_flag(reader, marking, "split", true)
        && require(reader, "prepend_scheme",
                   marks ? json_string(json_member(marking, "prepend_scheme"), "always") : "never",
                   "always");
}

/* Later conversions trim the text and squeeze its spaces, where earlier ones split at white space.
 * The words are the same. */
static bool check_unigram_spacing(const struct reader *reader, const struct json *root)
{
    size_t index = 1 + is_step(normalizer_of(root, 1), "Strip");
    const struct json *step = normalizer_of(root, index);

    if (is_step(step, "Replace")) {
        if (!require_text(reader, json_member(step, "pattern"), "Regex", " {2,}")
            || !(strcmp(json_string(json_member(step, "content"), ""), " ") == 0
                 || require_text(reader, step, "content", WORD_MARK)))
            return false;
        index++;
    }
    return require(reader, "next normalizer", type_of(normalizer_of(root, index)), "none")
        && check_word_marking(reader, root, is_step(splitter_of(root, 0), "WhitespaceSplit"));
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
    const struct json *charmap = json_member(normalizer_of(root, 0), "precompiled_charsmap");
    uint32_t id = 0;

    subwords->rules.kind = SUBWORDS_UNIGRAM;
    if (json_is(vocabulary, JSON_ARRAY))
        FOR_EACH_CHILD (entry, vocabulary)
            *subwords_add(subwords, span_of(json_string(json_item(entry, 0), ""))) =
                (struct piece){.score = read_score(json_item(entry, 1)), .id = id++};
    return require_flag(reader, model, "byte_fallback", false)
        && require(reader, "normalizer", type_of(normalizer_of(root, 0)), "Precompiled")
        && check_unigram_spacing(reader, root)
        && (decode_base64(json_string(charmap, ""), &subwords->charmap)
            || damaged(reader, "precompiled_charsmap"))
        && (read_id(json_member(model, "unk_id"), &subwords->rules.unknown)
            || damaged(reader, "unk_id"));
}

/* A Unicode form may come first, and then a change of case or BERT's cleaning. */
static bool read_pair_normalizers(const struct reader *reader, const struct json *root)
{
    struct subword_rules *rules = &reader->subwords->rules;
    bool compatible = is_step(normalizer_of(root, 0), "NFKC");
    bool composed = compatible || is_step(normalizer_of(root, 0), "NFC");
    const struct json *step = normalizer_of(root, composed);

    if (is_step(step, "BertNormalizer"))
        *rules = wordpiece_rules(step, "lowercase", "handle_chinese_chars");
    else if (is_step(step, "Lowercase"))
        rules->lowercase = true;
    else if (step != NULL)
        return require(reader, "normalizer", type_of(step), "BertNormalizer");
    rules->compose = composed;
    rules->fold_compatible = compatible;
    return require(reader, "next normalizer", type_of(normalizer_of(root, composed + 1)), "none");
}

/* Each is "left right" in older files, and ["left", "right"] in newer ones. */
static bool read_merges(const struct reader *reader, const struct json *merges)
{
    struct buffer pair = {0};

    if (!json_is(merges, JSON_ARRAY))
        return damaged(reader, "list of merges");
    FOR_EACH_CHILD (merge, merges) {
        pair.len = 0;
        if (json_is(merge, JSON_STRING))
            buffer_puts(&pair, json_string(merge, ""));
        else
            buffer_printf(&pair, "%s %s", json_string(json_item(merge, 0), ""),
                          json_string(json_item(merge, 1), ""));
        names_add(&reader->subwords->merges, buffer_span(&pair));
    }
    buffer_free(&pair);
    return true;
}

static bool read_pair_splitting(const struct reader *reader, const struct json *root,
                                const struct json *model)
{
    struct subword_rules *rules = &reader->subwords->rules;
    const struct json *splitter = splitter_of(root, 0);

    rules->add_space = json_flag(json_member(splitter, "add_prefix_space"), true);
    rules->fuse_unknown = json_flag(json_member(model, "fuse_unk"), false);
    if (!is_step(splitter, "ByteLevel")) {
        rules->kind = SUBWORDS_CHARACTER_PAIRS;
        return check_word_marking(reader, root, 0)
            && find_id(reader, json_string(json_member(model, "unk_token"), "<unk>"),
                       &rules->unknown);
    }
    rules->kind = SUBWORDS_BYTE_PAIRS;
    return require_flag(reader, splitter, "use_regex", true)
        && require(reader, "next pre_tokenizer", type_of(splitter_of(root, 1)), "none");
}

static bool read_pairs(const struct reader *reader, const struct json *root,
                       const struct json *model)
{
    return require_flag(reader, model, "byte_fallback", false)
        && require_flag(reader, model, "ignore_merges", false)
        && require_text(reader, model, "continuing_subword_prefix", "")
        && require_text(reader, model, "end_of_word_suffix", "") && read_vocabulary(reader, model)
        && read_merges(reader, json_member(model, "merges")) && read_pair_normalizers(reader, root)
        && read_pair_splitting(reader, root, model);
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
    if (strcmp(type, "BPE") == 0)
        return read_pairs(reader, root, model);
    return error_at(reader->err, reader->path, 0,
                    "a %.60s tokeniser; only WordPiece, Unigram and BPE are supported", type);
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
