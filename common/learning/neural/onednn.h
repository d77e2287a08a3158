/* What the products share of oneDNN, and the differences between its versions 2 and 3. */
#ifndef COMMON_LEARNING_NEURAL_ONEDNN_H
#define COMMON_LEARNING_NEURAL_ONEDNN_H

#include <dnnl.h>
#include <stdbool.h>

/* Version 3 made descriptors opaque. */
#if DNNL_VERSION_MAJOR >= 3
#define DESCRIPTOR(layout) (layout)
#define describe_strides dnnl_memory_desc_create_with_strides
#define describe_tag dnnl_memory_desc_create_with_tag
#define forget_layout dnnl_memory_desc_destroy
#define append_sum(steps) dnnl_post_ops_append_sum(steps, 1, 0, dnnl_data_type_undef)
#else
#define DESCRIPTOR(layout) (&(layout))
#define describe_strides dnnl_memory_desc_init_by_strides
#define describe_tag dnnl_memory_desc_init_by_tag
#define forget_layout(layout) ((void)(layout))
#define append_sum(steps) dnnl_post_ops_append_sum(steps, 1)
#endif

/* Ends the process on failure, which only a full machine causes. */
void onednn_check(dnnl_status_t status);

dnnl_engine_t onednn_engine(void);

/* Call it before planning or running anything. */
void onednn_stay_on_this_thread(void);

bool onednn_has(dnnl_cpu_isa_t instructions);

/* The layouts are those of a, b and c. */
dnnl_primitive_desc_t onednn_plan_matmul(const dnnl_memory_desc_t *layouts,
                                         dnnl_primitive_attr_t attributes);

#endif
