/* The values met in a column of labels or predictions, which ARFF and LIBSVM must know in full
 * before they can write the first. */
#ifndef COMMON_FORMATS_EXPORT_CLASSES_H
#define COMMON_FORMATS_EXPORT_CLASSES_H

#include "common/base/names.h"

/* Each kind can hold the values of those before it. */
enum class_kind { CLASSES_BINARY, CLASSES_SOFT, CLASSES_NUMBERED, CLASSES_NAMED };

/* A zeroed struct is empty and ready. */
struct class_set {
    enum class_kind kind;
    struct names values; /* as the stream has them */
};

/* An empty cell adds nothing. */
void class_set_add(struct class_set *set, struct span cell);

/* Numbers the values in the order of their bytes, so that two files with the same classes agree. */
void class_set_sort(struct class_set *set);

#endif
