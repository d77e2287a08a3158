/* Recursive descent over libyaml's events. The grammar has a fixed depth and no aliases, so a
 * hostile file is refused at its first strange event, before anything is built from it. */
#include "common/tools/pipeline/syntax.h"

#include <yaml.h>

#include "common/base/memory.h"
#include "common/base/number.h"
#include "common/learning/core/folds.h"

#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

struct reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    struct span text;
    struct pipeline *pipeline;
    struct error *err;
};

static size_t line_of(const struct reader *in)
{
    return in->event.start_mark.line + 1;
}

#define refuse(in, ...) error_at((in)->err, (in)->pipeline->path, line_of(in), __VA_ARGS__)

static const char *scalar(const struct reader *in)
{
    return (const char *)in->event.data.scalar.value;
}

static bool refuse_yaml(const struct reader *in)
{
    size_t line = in->parser.problem_mark.line + 1;

    /* A fault in the encoding comes with an offset instead. */
    for (size_t i = 0; i < in->parser.problem_offset && i < in->text.len; i++)
        line += in->text.data[i] == '\n';
    return error_at(in->err, in->pipeline->path, line, "not valid YAML: %s; %s",
                    in->parser.problem != NULL ? in->parser.problem : "out of memory",
                    in->parser.error == YAML_READER_ERROR
                        ? "save it as UTF-8 text"
                        : "indent with spaces, and quote a value that holds a colon");
}

static bool advance(struct reader *in)
{
    yaml_event_delete(&in->event);
    if (!yaml_parser_parse(&in->parser, &in->event))
        return refuse_yaml(in);
    if (in->event.type == YAML_ALIAS_EVENT)
        return refuse(in, "an alias, which pipeline files do not have; write the value out");
    if (in->event.type == YAML_SCALAR_EVENT && strlen(scalar(in)) != in->event.data.scalar.length)
        return refuse(in, "a value holds a NUL, which no program could be given; remove it");
    return true;
}

static bool is(const struct reader *in, yaml_event_type_t type, const char *wanted)
{
    if (in->event.type == type)
        return true;
    if (in->event.type == YAML_SCALAR_EVENT)
        return refuse(in, "found \"%.60s\"; write %s here", scalar(in), wanted);
    return refuse(in, "found %s; write %s here",
                  in->event.type == YAML_SEQUENCE_START_EVENT      ? "a list"
                      : in->event.type == YAML_MAPPING_START_EVENT ? "a mapping"
                                                                   : "nothing",
                  wanted);
}

static bool expect(struct reader *in, yaml_event_type_t type, const char *wanted)
{
    return advance(in) && is(in, type, wanted);
}

/* Moves to the next item of a list or key of a mapping. False at its end, and on failure. */
static bool next_item(struct reader *in)
{
    return !error_is_set(in->err) && advance(in) && in->event.type != YAML_SEQUENCE_END_EVENT
        && in->event.type != YAML_MAPPING_END_EVENT;
}

/* Moves to the next key, and gives its position in `known`, a list such as "run, train".
 * `seen` has a bit for each position. */
static bool next_key(struct reader *in, const char *known, unsigned *seen, unsigned *key)
{
    struct span rest = span_of(known);

    if (!next_item(in) || !is(in, YAML_SCALAR_EVENT, "a key"))
        return false;
    for (*key = 0; rest.len > 0; ++*key) {
        if (!span_is(span_trim(span_cut(&rest, ',')), scalar(in)))
            continue;
        if ((*seen & 1U << *key) != 0)
            return refuse(in, "a second \"%s\"; keep one", scalar(in));
        *seen |= 1U << *key;
        return true;
    }
    return refuse(in, "unknown key \"%.60s\"; the keys here are %s", scalar(in), known);
}

static bool read_text(struct reader *in, char **text)
{
    if (!expect(in, YAML_SCALAR_EVENT, "text"))
        return false;
    *text = string_from(span_of(scalar(in)));
    return true;
}

static bool read_count(struct reader *in, size_t min, size_t max, size_t *count)
{
    double value = 0;

    if (!expect(in, YAML_SCALAR_EVENT, "a whole number"))
        return false;
    if (!parse_number(span_of(scalar(in)), &value) || value < (double)min || value > (double)max
        || value != (double)(size_t)value)
        return refuse(in, "found \"%.60s\"; write a whole number from %zu to %zu", scalar(in), min,
                      max);
    *count = (size_t)value;
    return true;
}

/* Names go into options, columns and file names. */
static bool is_name(const struct reader *in)
{
    const char *name = scalar(in);

    return (strspn(name, LETTERS_AND_DIGITS) > 0
            && name[strspn(name, LETTERS_AND_DIGITS "-_")] == '\0')
        || refuse(in,
                  "\"%.60s\" is not a name; use letters, digits, - and _, with no dashes in front",
                  name);
}

static bool read_setting(struct reader *in, struct settings *settings, bool flags_allowed)
{
    if (!is(in, YAML_SCALAR_EVENT, "a name") || !is_name(in))
        return false;
    if (settings_find(settings, span_of(scalar(in))) != NULL)
        return refuse(in, "a second \"%.60s\"; keep one", scalar(in));

    char *name = string_from(span_of(scalar(in)));
    bool ok = expect(in, YAML_SCALAR_EVENT, "a single value");
    bool plain = ok && in->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;

    if (plain && flags_allowed && scalar(in)[0] == '\0')
        ok = refuse(in, "\"%.60s\" has no value; give it one, or true if it takes none", name);
    if (ok)
        settings_set(settings, span_of(name), scalar(in), plain && flags_allowed, line_of(in));
    free(name);
    return ok;
}

static bool read_settings(struct reader *in, struct settings *settings, bool flags_allowed)
{
    bool ok = expect(in, YAML_MAPPING_START_EVENT, "pairs of NAME: VALUE");

    while (ok && next_item(in))
        ok = read_setting(in, settings, flags_allowed);
    return !error_is_set(in->err);
}

static bool read_command(struct reader *in, struct command *command)
{
    static const char wanted[] = "a program, or a list such as [embed, $vectors]";

    if (!advance(in))
        return false;
    command->line = line_of(in);
    if (in->event.type == YAML_SCALAR_EVENT)
        strings_add(&command->words, scalar(in));
    else if (is(in, YAML_SEQUENCE_START_EVENT, wanted))
        while (next_item(in) && is(in, YAML_SCALAR_EVENT, "a single argument"))
            strings_add(&command->words, scalar(in));
    if (error_is_set(in->err))
        return false;
    return (command->words.count > 0 && command->words.items[0][0] != '\0')
        || refuse(in, "found nothing; write %s here", wanted);
}

static const char STAGE_KEYS[] = "run, train, predict, options, predict-options, name";
enum { KEY_RUN, KEY_TRAIN, KEY_PREDICT, KEY_OPTIONS, KEY_PREDICT_OPTIONS, KEY_NAME };

static bool read_stage_value(struct reader *in, unsigned key, struct stage *stage)
{
    switch (key) {
    case KEY_RUN:
    case KEY_TRAIN:
        return read_command(in, &stage->main);
    case KEY_PREDICT:
        return read_command(in, &stage->predict);
    case KEY_OPTIONS:
        return read_settings(in, &stage->main.options, true);
    case KEY_PREDICT_OPTIONS:
        return read_settings(in, &stage->predict.options, true);
    default:
        return read_text(in, &stage->name) && is_name(in);
    }
}

static bool read_stage(struct reader *in, struct stage *stage)
{
    const unsigned either = 1U << KEY_OPTIONS | 1U << KEY_NAME;
    unsigned seen = 0, key = 0;
    bool ok = is(in, YAML_MAPPING_START_EVENT, "a stage such as \"run: umustats\"");

    stage->line = line_of(in);
    while (ok && next_key(in, STAGE_KEYS, &seen, &key))
        ok = read_stage_value(in, key, stage);
    if (error_is_set(in->err))
        return false;
    stage->learns =
        (seen & ~either & ~(1U << KEY_PREDICT_OPTIONS)) == (1U << KEY_TRAIN | 1U << KEY_PREDICT);
    return stage->learns || (seen & ~either) == 1U << KEY_RUN
        || error_at(in->err, in->pipeline->path, stage->line,
                    "neither a filter nor a learner; give it \"run\", or else both \"train\" and "
                    "\"predict\"");
}

static bool read_stages(struct reader *in)
{
    struct pipeline *pipeline = in->pipeline;
    bool ok = expect(in, YAML_SEQUENCE_START_EVENT, "a list of stages");

    while (ok && next_item(in))
        ok = pipeline->nstages < PIPELINE_MAX_STAGES
            ? read_stage(in, &pipeline->stages[pipeline->nstages++])
            : refuse(in, "over %d stages; use fewer", PIPELINE_MAX_STAGES);
    return !error_is_set(in->err);
}

static bool read_version(struct reader *in)
{
    size_t version = 0;

    return read_count(in, 1, UINT32_MAX, &version)
        && (version <= PIPELINE_VERSION
            || refuse(in,
                      "format version %zu, but this program reads up to version %d; upgrade bronca",
                      version, PIPELINE_VERSION));
}

static const char PIPELINE_KEYS[] = "version, description, folds, seed, files, stages";
enum { KEY_VERSION, KEY_DESCRIPTION, KEY_FOLDS, KEY_SEED, KEY_FILES, KEY_STAGES };

static bool read_pipeline_value(struct reader *in, unsigned key)
{
    switch (key) {
    case KEY_VERSION:
        return read_version(in);
    case KEY_DESCRIPTION:
        return read_text(in, &in->pipeline->description);
    case KEY_FOLDS:
        return read_count(in, 2, MAX_FOLDS, &in->pipeline->nfolds);
    case KEY_SEED:
        return read_count(in, 0, (size_t)1 << 53, &in->pipeline->seed);
    case KEY_FILES:
        return read_settings(in, &in->pipeline->files, false);
    default:
        return read_stages(in);
    }
}

static bool read_document(struct reader *in)
{
    static const char wanted[] = "a pipeline, starting with \"version: 1\"";
    unsigned seen = 0, key = 0;
    bool ok = advance(in) && expect(in, YAML_DOCUMENT_START_EVENT, wanted)
        && expect(in, YAML_MAPPING_START_EVENT, wanted);

    while (ok && next_key(in, PIPELINE_KEYS, &seen, &key))
        ok = read_pipeline_value(in, key);
    if (error_is_set(in->err) || !expect(in, YAML_DOCUMENT_END_EVENT, "nothing") || !advance(in))
        return false;
    if (in->event.type != YAML_STREAM_END_EVENT)
        return refuse(in, "a second document; keep one pipeline in each file");
    return (seen & 1U << KEY_VERSION) != 0
        || error_at(in->err, in->pipeline->path, 1, "no version; start with \"version: %d\"",
                    PIPELINE_VERSION);
}

bool pipeline_parse(struct pipeline *pipeline, struct span text, struct error *err)
{
    struct reader in = {.text = text, .pipeline = pipeline, .err = err};

    if (!yaml_parser_initialize(&in.parser))
        return error_set(err, "out of memory");
    yaml_parser_set_input_string(&in.parser, (const unsigned char *)text.data, text.len);

    bool ok = read_document(&in);

    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    return ok;
}
