/* A safetensors file: the length of a JSON header, the header, then the tensors' bytes.
 * The file is mapped, and nothing in the header is trusted. */
#ifndef COMMON_LEARNING_BERT_SAFETENSORS_H
#define COMMON_LEARNING_BERT_SAFETENSORS_H

#include "common/base/error.h"
#include "common/base/names.h"

/* Stored in models. Only they have ELEMENT_INT8, where each row follows a float, its scale. */
enum element { ELEMENT_F32, ELEMENT_F16, ELEMENT_BF16, ELEMENT_INT8, ELEMENT_OTHER };

/* A matrix, or a vector as one row. Its bytes may have any alignment. */
struct tensor {
    enum element element; /* ELEMENT_OTHER also for a tensor of any other rank */
    size_t rows, columns;
    struct span bytes;
};

struct safetensors {
    char *path;
    struct span file;
    struct names names;
    struct tensor *tensors; /* by the number of their name */
};

MUST_USE bool safetensors_open(struct safetensors *file, const char *path, struct error *err);

/* Accepts a zeroed struct, and one that failed to open. */
void safetensors_close(struct safetensors *file);

/* NULL if there is none. */
const struct tensor *safetensors_find(const struct safetensors *file, const char *name);

/* In bytes. Not for ELEMENT_OTHER. */
size_t row_size(enum element element, size_t columns);

/* Converts `count` rows, starting at `first`. */
void tensor_read(const struct tensor *tensor, size_t first, size_t count, float *values);

#endif
