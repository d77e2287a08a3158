/* A long training saves its state now and then in the user's cache folder, under a hash of all
 * that decides its course. So the same command, run again, finds it and goes on from there. */
#ifndef COMMON_LEARNING_NEURAL_SNAPSHOT_H
#define COMMON_LEARNING_NEURAL_SNAPSHOT_H

#include "common/base/span.h"

enum { SNAPSHOT_MOST_PARTS = 80 };

/* Zero it, and add the parts. */
struct snapshot {
    struct snapshot_part {
        void *data;
        size_t size;
    } parts[SNAPSHOT_MOST_PARTS];
    size_t nparts;
    char *path; /* borrowed; NULL if there is nowhere to keep it */
    bool exists;
};

void snapshot_add(struct snapshot *snapshot, void *data, size_t size);

/* For the caller to free; NULL if the user has no cache folder. */
char *snapshot_path(uint64_t key);

/* Fills as many of the parts as were saved, if there is a sound snapshot. */
bool snapshot_restore(struct snapshot *snapshot);

/* Saves the first `nparts` parts. A failure is only remarked on, and not tried again. */
void snapshot_take(struct snapshot *snapshot, size_t nparts);

#endif
