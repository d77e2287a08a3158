#include "common/base/archive.h"

#include <stdio.h>

#include "common/base/memory.h"
#include "common/base/utf8.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "archives are mapped as they are");

/* As in PNG, the first and last bytes expose a transfer that treated the file as text. */
static const char MAGIC[8] = "\211BRONCA\n";

static const char EMPTY[] = "an empty file", TEXT[] = "a text file",
                  DAMAGED[] = "a damaged bronca file";

/* The last section, if there is one of this name, covers all that lies before it in the body. */
static const char BLOCK_SUMS[] = "block checksums";

enum {
    ALIGNMENT = 64,
    CHECKED_AT_ONCE = 4 << 20, /* a file this small is checked whole without delay */
};

struct header {
    char magic[8];
    uint32_t version;
    uint32_t directory_crc; /* of what follows it, to the end of the directory */
    char kind[24];
    uint64_t size;
    uint64_t nsections;
    uint32_t body_crc; /* of all that follows the directory */
    uint32_t zero;
};

struct entry {
    char name[ARCHIVE_NAME_MAX + 1];
    uint64_t offset;
    uint64_t len;
};

_Static_assert(sizeof(struct header) == ALIGNMENT && sizeof(struct entry) == ALIGNMENT,
               "the first section must start aligned");

static struct entry *directory_of(const struct header *header)
{
    return (struct entry *)(header + 1);
}

static const char *body_of(const struct header *header)
{
    return (const char *)(directory_of(header) + header->nsections);
}

static uint32_t directory_checksum(const struct header *header)
{
    return checksum(
        0, span_between((const char *)header + offsetof(struct header, kind), body_of(header)));
}

static struct span padding_after(struct span bytes)
{
    static const char zeros[ALIGNMENT];

    return (struct span){zeros, -bytes.len % ALIGNMENT};
}

void archive_add(struct archive_writer *writer, const char *name, const void *bytes, size_t len)
{
    RESERVE(writer->sections, writer->capacity, writer->count + 1);
    struct archive_section *section = &writer->sections[writer->count++];

    *section = (struct archive_section){.bytes = {len > 0 ? bytes : "", len}};
    snprintf(section->name, sizeof section->name, "%s", name);
}

void archive_add_names(struct archive_writer *writer, const char *name, const struct names *names)
{
    archive_add(writer, name, names->text.data, names->text.len);
}

/* The header, followed in memory by its directory. */
static struct header *make_header(const struct archive_writer *writer,
                                  const struct archive_kind *kind)
{
    struct header *header = allocate(writer->count + 1, ALIGNMENT);

    memcpy(header->magic, MAGIC, sizeof MAGIC);
    snprintf(header->kind, sizeof header->kind, "%s", kind->name);
    header->version = kind->version;
    header->nsections = writer->count;
    header->size = (writer->count + 1) * ALIGNMENT;
    for (size_t i = 0; i < writer->count; i++) {
        struct span bytes = writer->sections[i].bytes;
        struct entry *entry = &directory_of(header)[i];

        memcpy(entry->name, writer->sections[i].name, sizeof entry->name);
        entry->offset = header->size;
        entry->len = bytes.len;
        header->size += bytes.len + padding_after(bytes).len;
        header->body_crc = checksum(checksum(header->body_crc, bytes), padding_after(bytes));
    }
    header->directory_crc = directory_checksum(header);
    return header;
}

static bool write_archive(struct replacement *file, const struct archive_writer *writer,
                          const struct archive_kind *kind, struct error *err)
{
    struct header *header = make_header(writer, kind);
    bool ok = replacement_write(file, span_between((const char *)header, body_of(header)), err);

    for (size_t i = 0; ok && i < writer->count; i++)
        ok = replacement_write(file, writer->sections[i].bytes, err)
            && replacement_write(file, padding_after(writer->sections[i].bytes), err);
    free(header);
    return ok;
}

static void add_block_sums(struct archive_writer *writer, struct block_sums *table)
{
    for (size_t i = 0; i < writer->count; i++) {
        block_sums_add(table, writer->sections[i].bytes);
        block_sums_add(table, padding_after(writer->sections[i].bytes));
    }
    archive_add(writer, BLOCK_SUMS, table->sums.data, table->sums.len);
}

bool archive_save(struct archive_writer *writer, const struct archive_kind *kind, const char *path,
                  struct error *err)
{
    struct block_sums table = {0};
    struct replacement file;
    bool ok = replacement_open(&file, path, err);

    if (ok) {
        if (kind->mapped_lazily)
            add_block_sums(writer, &table);
        ok = write_archive(&file, writer, kind, err);
        /* Asked after a failure too, since a source cut short makes the writing fail. */
        ok = (writer->source == NULL || mapping_unchanged(writer->source, err)) && ok;
        ok = replacement_close(&file, ok, err);
    }
    buffer_free(&table.sums);
    free(writer->sections);
    *writer = (struct archive_writer){0};
    return ok;
}

static bool has_magic(struct span contents)
{
    return contents.len >= sizeof MAGIC && memcmp(contents.data, MAGIC, sizeof MAGIC) == 0;
}

/* A .vec file opens with its count and its width. */
static bool is_two_integers(struct span line)
{
    size_t spaces = 0;

    for (size_t i = 0; i < line.len; i++) {
        if (line.data[i] == ' ')
            spaces++;
        else if (line.data[i] < '0' || line.data[i] > '9')
            return false;
    }
    return spaces == 1;
}

const char *describe_file(struct span contents)
{
    if (contents.len == 0)
        return EMPTY;
    if (has_magic(contents)) {
        const char *kind = contents.data + offsetof(struct header, kind);

        return contents.len >= sizeof(struct header) && kind[23] == '\0' ? kind : DAMAGED;
    }
    if (span_starts(contents, "\xBA\x16\x4F\x2F"))
        return "a fastText .bin file";
    if (span_starts(contents, "\x1F\x8B"))
        return "a gzip file";
    if (span_starts(contents, "solver_type "))
        return "a LIBLINEAR model";

    struct span start = {contents.data,
                         contents.len < TELLING_START ? contents.len : TELLING_START};
    struct span line = span_trim(span_cut(&start, '\n'));

    if (is_two_integers(line))
        return "a fastText .vec file";
    if (memchr(line.data, '\0', line.len) == NULL && utf8_valid_prefix(line) == line.len)
        return TEXT;
    return "a file of an unknown kind";
}

static bool is_expendable(struct span contents, const char *family)
{
    const char *found = describe_file(contents);
    bool is_whole = contents.len < TELLING_START;

    span_cut(&contents, '\n');
    return span_ends(span_of(found), family) || found == DAMAGED || found == EMPTY
        || (found == TEXT && is_whole && contents.len == 0);
}

bool archive_can_replace(const char *path, const char *family, struct error *err)
{
    struct error absent = {0};
    struct span old = SPAN("");
    bool ok = !file_map_start(path, TELLING_START, &old, &absent) || is_expendable(old, family)
        || error_at(err, path, 0,
                    "this is %s, which the new %s would overwrite; name another file, or remove it",
                    describe_file(old), family);

    file_unmap(old);
    return ok && file_can_replace(path, err);
}

void archive_reseal(void *contents, size_t len)
{
    struct header *header = contents;

    if (len < sizeof *header || !has_magic((struct span){contents, len})
        || header->nsections >= len / ALIGNMENT)
        return;
    header->size = len;
    header->body_crc = checksum(0, span_between(body_of(header), (const char *)contents + len));
    header->directory_crc = directory_checksum(header);
}

static bool is_intact(const struct archive *archive, const struct header *header)
{
    if (header->size != archive->file.len || header->nsections >= header->size / ALIGNMENT
        || header->directory_crc != directory_checksum(header) || header->version == 0)
        return false;
    for (size_t i = 0; i < header->nsections; i++) {
        const struct entry *entry = &directory_of(header)[i];

        if (entry->name[ARCHIVE_NAME_MAX] != '\0' || entry->offset % ALIGNMENT != 0
            || entry->offset > header->size || entry->len > header->size - entry->offset)
            return false;
    }
    return true;
}

static bool check_kind(const struct archive *archive, struct span start, struct error *err)
{
    const struct archive_kind *kind = archive->kind;
    const char *found = describe_file(start);

    return strcmp(found, kind->name) == 0
        || error_at(err, archive->path, 0, "this is %s, not %s; %s", found, kind->name, kind->cure);
}

static bool mismatch(const struct archive *archive, struct error *err)
{
    return error_at(err, archive->path, 0,
                    "damaged: its checksum does not match; copy it again, or %s",
                    archive->kind->cure);
}

static bool check_header(struct archive *archive, struct error *err)
{
    const struct archive_kind *kind = archive->kind;
    const struct header *header = (const struct header *)archive->file.data;

    if (!check_kind(archive, archive->file, err))
        return false;
    archive->version = header->version;
    if (header->version > kind->version)
        return error_at(
            err, archive->path, 0,
            "format version %u, but this program reads up to version %u; upgrade bronca",
            header->version, kind->version);
    if (header->size > archive->file.len)
        return error_at(err, archive->path, 0,
                        "damaged: truncated at %zu of %zu bytes; copy it again, or %s",
                        archive->file.len, (size_t)header->size, kind->cure);
    return is_intact(archive, header) || mismatch(archive, err);
}

static bool check_body(const struct archive *archive, struct error *err)
{
    const struct header *header = (const struct header *)archive->file.data;

    return header->body_crc == checksum(0, span_between(body_of(header), span_end(archive->file)))
        || mismatch(archive, err);
}

bool archive_open(struct archive *archive, const struct archive_kind *kind, const char *path,
                  struct error *err)
{
    struct span start = {0};

    *archive = (struct archive){.kind = kind, .path = string_from(span_of(path))};

    /* A file named by mistake may be huge, so its start is judged before the rest is copied. */
    bool ok = file_map_start(path, TELLING_START, &start, err) && check_kind(archive, start, err)
        && file_map(path, &archive->file, err) && check_header(archive, err)
        && check_body(archive, err);

    file_unmap(start);
    if (!ok)
        archive_close(archive);
    return ok;
}

static struct block_guard *guard_of(const struct header *header)
{
    if (header->nsections == 0)
        return NULL;

    const struct entry *last = &directory_of(header)[header->nsections - 1];
    const char *sums = (const char *)header + last->offset;

    if (strcmp(last->name, BLOCK_SUMS) != 0 || sums < body_of(header))
        return NULL;
    return block_guard_new(span_between(body_of(header), sums), (const uint32_t *)sums,
                           last->len / sizeof(uint32_t));
}

bool archive_open_lazily(struct archive *archive, const struct archive_kind *kind,
                         const struct mapping *mapping, struct error *err)
{
    *archive = (struct archive){.kind = kind,
                                .path = string_from(span_of(mapping->path)),
                                .file = mapping->bytes,
                                .borrowed = true};
    if (check_header(archive, err)) {
        if (archive->file.len > CHECKED_AT_ONCE)
            archive->guard = guard_of((const struct header *)archive->file.data);
        if (archive->guard != NULL || check_body(archive, err))
            return true;
    }
    archive_close(archive);
    return false;
}

bool archive_was_sound(const struct archive *archive, struct error *err)
{
    return archive->guard == NULL || !archive->guard->damaged || mismatch(archive, err);
}

void archive_close(struct archive *archive)
{
    if (!archive->borrowed)
        file_unmap(archive->file);
    free(archive->guard);
    free(archive->path);
    *archive = (struct archive){0};
}

static const struct entry *find(const struct archive *archive, const char *name)
{
    const struct header *header = (const struct header *)archive->file.data;

    for (size_t i = 0; i < header->nsections; i++)
        if (strcmp(directory_of(header)[i].name, name) == 0)
            return &directory_of(header)[i];
    return NULL;
}

const void *archive_array(const struct archive *archive, const char *name, size_t item_size,
                          size_t *count, struct error *err)
{
    const struct entry *entry = find(archive, name);

    if (entry == NULL || entry->len % item_size != 0) {
        archive_damaged(archive, name, err);
        return NULL;
    }
    *count = entry->len / item_size;
    return archive->file.data + entry->offset;
}

const void *archive_exactly(const struct archive *archive, const char *name, size_t item_size,
                            size_t count, struct error *err)
{
    size_t found = 0;
    const void *items = archive_array(archive, name, item_size, &found, err);

    if (items != NULL && found == count)
        return items;
    archive_damaged(archive, name, err);
    return NULL;
}

bool archive_names(const struct archive *archive, const char *name, struct names *names,
                   struct error *err)
{
    struct span rest = {0};

    rest.data = archive_array(archive, name, 1, &rest.len, err);
    if (rest.data == NULL)
        return false;
    for (uint32_t expected = 0; rest.len > 0; expected++)
        if (names_add(names, span_cut(&rest, '\0')) != expected)
            return archive_damaged(archive, name, err);
    return true;
}
