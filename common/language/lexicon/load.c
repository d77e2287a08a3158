/* Finding the files of the lists: DIRECTORY/CATEGORY/NAME.txt. */
#include <dirent.h>
#include <sys/stat.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/utf8.h"
#include "common/language/lexicon/build.h"

const char *const CATEGORIES[8] = {"grammar",  "morphology",  "errors", "figurative",
                                   "sentence", "punctuation", "topics", "feelings"};

static const char CUES[] = "cues";

static bool is_category(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(CATEGORIES); i++)
        if (strcmp(name, CATEGORIES[i]) == 0)
            return true;
    return strcmp(name, CUES) == 0;
}

static bool is_list_file(const char *name)
{
    return name[0] != '.' && strlen(name) > 4 && strcasecmp(name + strlen(name) - 4, ".txt") == 0;
}

uint32_t lexicon_add_list(struct lexicon *lexicon, struct span name, char *path)
{
    uint32_t count = lexicon->list_names.count;
    uint32_t list = names_add(&lexicon->list_names, name);

    RESERVE(lexicon->lists, lexicon->lists_capacity, (size_t)count + 1);
    if (list < count)
        free(lexicon->lists[list].path);
    lexicon->lists[list] =
        (struct word_list){.path = path, .parent = NO_LIST, .traits = traits_of_list(name)};
    return list;
}

static bool add_list(struct lexicon *lexicon, const char *category, const char *file, char *path,
                     struct error *err)
{
    char *name = string_printf("%s.%.*s", category, (int)strlen(file) - 4, file);
    uint32_t list = lexicon_add_list(lexicon, span_of(name), path);
    bool is_fit =
        strpbrk(name, " \t\r\n\\") == NULL && utf8_valid_prefix(span_of(name)) == strlen(name);

    lexicon->lists[list].is_counted = strcmp(category, CUES) != 0;
    free(name);
    if (list >= MAX_LISTS)
        return error_at(err, path, 0, "more than %d lists; merge some", MAX_LISTS);
    return is_fit
        || error_at(err, path, 0,
                    "this name cannot be a column's; use letters, digits, _ and dots");
}

/* With `category` NULL, the directory is one that holds the categories' directories. Adds the
 * number of lists found to *found. */
static bool find_lists(struct lexicon *lexicon, const char *directory, const char *category,
                       size_t *found, struct error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, NULL, alphasort);
    bool ok = count >= 0 || error_errno(err, directory, "read the word lists");

    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = string_printf("%s/%s", directory, name);
        struct stat status;

        if (ok && is_list_file(name)) {
            ok = add_list(lexicon, category != NULL ? category : "topics", name, path, err);
            path = NULL;
            ++*found;
        } else if (ok && category == NULL && is_category(name)) {
            ok = find_lists(lexicon, path, name, found, err);
        } else if (ok && name[0] != '.' && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            ok = error_at(err, path, 0,
                          "lists here would be missed; put them right inside grammar, morphology, "
                          "errors, figurative, sentence, punctuation, topics or feelings");
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static uint32_t parent_of(const struct lexicon *lexicon, struct span name)
{
    uint32_t parent = NO_LIST;

    for (const char *dot; parent == NO_LIST && (dot = memrchr(name.data, '.', name.len)) != NULL;) {
        name = span_between(name.data, dot);
        parent = names_find(&lexicon->list_names, name);
    }
    return parent;
}

static bool read_list(struct lexicon *lexicon, uint32_t list, struct error *err)
{
    struct span text = {0};
    bool ok =
        file_map(lexicon->lists[list].path, &text, err) && lexicon_parse(lexicon, list, text, err);

    file_unmap(text);
    lexicon->lists[list].parent = parent_of(lexicon, names_get(&lexicon->list_names, list));
    return ok;
}

static bool read_rules(struct lexicon *lexicon, const struct rules_file *rules, struct error *err)
{
    struct span text = {0};
    bool ok = file_map(rules->path, &text, err) && lexicon_parse_rules(lexicon, rules, text, err);

    file_unmap(text);
    return ok;
}

struct lexicon *lexicon_load(const char *const *directories, size_t ndirectories,
                             struct rules_file rules, struct error *err)
{
    struct lexicon *lexicon = lexicon_new();
    bool ok = true;

    for (size_t i = 0; ok && i < ndirectories; i++) {
        size_t found = 0;

        ok = find_lists(lexicon, directories[i], NULL, &found, err)
            && (found > 0
                || error_at(err, directories[i], 0,
                            "no word lists here; name them CATEGORY/NAME.txt"));
    }
    /* The order of words breaks ties between repairs, which the cues should not sway. */
    for (int counted = 1; counted >= 0; counted--)
        for (uint32_t list = 0; ok && list < lexicon->list_names.count; list++)
            ok = lexicon->lists[list].is_counted != counted || read_list(lexicon, list, err);
    if (!ok || (rules.path != NULL && !read_rules(lexicon, &rules, err))) {
        lexicon_free(lexicon);
        return NULL;
    }
    lexicon_index(lexicon);
    return lexicon;
}
