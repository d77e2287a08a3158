#include "common/learning/bert/safetensors.h"

#include <math.h>

#include "common/base/archive.h"
#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/learning/bert/json_file.h"
#include "common/learning/neural/bfloat16.h"

size_t row_size(enum element element, size_t columns)
{
    if (element == ELEMENT_INT8)
        return sizeof(float) + columns;
    return columns * (element == ELEMENT_F32 ? sizeof(float) : sizeof(uint16_t));
}

static enum element element_named(const char *name)
{
    static const char *const names[] = {"F32", "F16", "BF16"};

    for (size_t element = 0; element < COUNT_OF(names); element++)
        if (strcmp(name, names[element]) == 0)
            return element;
    return ELEMENT_OTHER;
}

static bool describe_tensor(const struct json *entry, struct span data, struct tensor *tensor)
{
    const struct json *offsets = json_member(entry, "data_offsets");
    const struct json *shape = json_member(entry, "shape");
    size_t rank = json_length(shape);
    size_t start, end;

    if (!json_size(json_item(offsets, 1), data.len, &end)
        || !json_size(json_item(offsets, 0), end, &start))
        return false;
    *tensor = (struct tensor){ELEMENT_OTHER, 1, 0, {data.data + start, end - start}};
    if (rank == 1 || rank == 2)
        tensor->element = element_named(json_string(json_member(entry, "dtype"), ""));
    if (tensor->element == ELEMENT_OTHER)
        return true;
    return (rank == 1 || json_size(json_item(shape, 0), INT32_MAX, &tensor->rows))
        && json_size(json_item(shape, rank - 1), INT32_MAX, &tensor->columns)
        && tensor->rows * row_size(tensor->element, tensor->columns) == tensor->bytes.len;
}

static bool list_tensors(struct safetensors *file, const struct json *header, struct span data,
                         struct error *err)
{
    /* Tensors that shared their bytes could make a small file claim a vast network. */
    size_t claimed = 0;

    file->tensors = allocate(header->size, sizeof *file->tensors);
    FOR_EACH_CHILD (entry, header) {
        struct span name = entry->key;

        if (span_is(name, "__metadata__"))
            continue;
        struct tensor *tensor = &file->tensors[names_add(&file->names, name)];

        if (!describe_tensor(entry, data, tensor) || tensor->bytes.len > data.len - claimed)
            return error_at(err, file->path, 0,
                            "damaged or cut short: the tensor \"%.*s\" does not fit its shape "
                            "or the file; download it again",
                            SPAN_QUOTED(name));
        claimed += tensor->bytes.len;
    }
    return true;
}

static bool read_header(struct safetensors *file, struct error *err)
{
    const size_t prefix = sizeof(uint64_t);

    if (span_starts(file->file, "version https://git-lfs"))
        return error_at(err, file->path, 0, "only a Git LFS pointer; run git lfs pull");
    if (file->file.len <= prefix || load_u64(file->file.data) > file->file.len - prefix)
        return error_at(err, file->path, 0, "this is %s, not safetensors; download it again",
                        describe_file(file->file));

    struct span text = {file->file.data + prefix, load_u64(file->file.data)};
    struct json_file header;
    bool ok = json_file_parse(&header, text, file->path, err)
        && list_tensors(file, header.root, span_after(file->file, prefix + text.len), err);

    json_file_close(&header);
    return ok;
}

bool safetensors_open(struct safetensors *file, const char *path, struct error *err)
{
    *file = (struct safetensors){.path = string_from(span_of(path))};
    if (file_map(path, &file->file, err) && read_header(file, err))
        return true;
    safetensors_close(file);
    return false;
}

void safetensors_close(struct safetensors *file)
{
    file_unmap(file->file);
    names_free(&file->names);
    free(file->tensors);
    free(file->path);
    *file = (struct safetensors){0};
}

const struct tensor *safetensors_find(const struct safetensors *file, const char *name)
{
    uint32_t number = names_find(&file->names, span_of(name));

    return number != NAME_MISSING ? &file->tensors[number] : NULL;
}

static float float_from_half(uint32_t half)
{
    /* Moved into a float's fields, a half is off by the two exponent biases, subnormals too. */
    float size =
        (half & 0x7C00) == 0x7C00 ? NAN : float_from_bits((half & 0x7FFF) << 13) * 0x1p112F;

    return half & 0x8000 ? -size : size;
}

static void widen_bytes(const char *row, size_t columns, float *values)
{
    float scale = float_from_bits(load_u32(row));

    for (size_t i = 0; i < columns; i++)
        values[i] = scale * (float)(int8_t)row[sizeof scale + i];
}

void tensor_read(const struct tensor *tensor, size_t first, size_t count, float *values)
{
    const char *bytes = tensor->bytes.data + first * row_size(tensor->element, tensor->columns);

    if (tensor->element == ELEMENT_INT8) {
        for (size_t row = 0; row < count; row++)
            widen_bytes(bytes + row * row_size(ELEMENT_INT8, tensor->columns), tensor->columns,
                        values + row * tensor->columns);
        return;
    }
    if (tensor->element == ELEMENT_F32) {
        memcpy(values, bytes, count * tensor->columns * sizeof *values);
        return;
    }
    for (size_t i = 0; i < count * tensor->columns; i++) {
        uint16_t bits;

        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        values[i] = tensor->element == ELEMENT_F16 ? float_from_half(bits) : bfloat16_widen(bits);
    }
}
