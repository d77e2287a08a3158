#include "common/learning/bert/layout.h"

#include <stdio.h>

static size_t take(size_t *next, size_t count)
{
    *next += count;
    return *next - count;
}

static struct linear_layout take_linear(size_t *next, size_t outputs, size_t inputs)
{
    size_t matrix = take(next, outputs * inputs);

    return (struct linear_layout){outputs, inputs, matrix, take(next, outputs)};
}

static struct norm_layout take_norm(size_t *next, size_t width)
{
    size_t gain = take(next, width);

    return (struct norm_layout){gain, take(next, width)};
}

static struct block_layout take_block(size_t *next, size_t width, size_t inner)
{
    struct block_layout block;

    block.project = take_linear(next, 3 * width, width);
    block.merge = take_linear(next, width, width);
    block.attention_norm = take_norm(next, width);
    block.expand = take_linear(next, inner, width);
    block.contract = take_linear(next, width, inner);
    block.output_norm = take_norm(next, width);
    return block;
}

struct embedding_layout layout_embedding(const struct bert_config *config)
{
    struct embedding_layout embedding;
    size_t width = config->width;
    size_t next = 0;

    embedding.positions = take(&next, config->positions * width);
    embedding.segments = take(&next, config->segments * width);
    embedding.norm = take_norm(&next, width);
    return embedding;
}

size_t layout_block_size(const struct bert_config *config)
{
    size_t size = 0;

    take_block(&size, config->width, config->inner);
    return size;
}

static size_t block_start(const struct bert_config *config, size_t block)
{
    return layout_embedding(config).norm.bias + config->width + block * layout_block_size(config);
}

struct block_layout layout_block(const struct bert_config *config, size_t block)
{
    size_t next = block_start(config, block);

    return take_block(&next, config->width, config->inner);
}

size_t layout_size(const struct bert_config *config)
{
    return block_start(config, config->blocks);
}

bool layout_tensor(const struct bert_config *config, size_t index, struct named_weights *tensor)
{
    enum { IN_EMBEDDING = 4, IN_BLOCK = 16 };
    size_t width = config->width, inner = config->inner;
    struct embedding_layout embedding = layout_embedding(config);
    const struct named_weights first[IN_EMBEDDING] = {
        {"embeddings.position_embeddings.weight", embedding.positions, config->positions, width},
        {"embeddings.token_type_embeddings.weight", embedding.segments, config->segments, width},
        {"embeddings.LayerNorm.weight", embedding.norm.gain, 1, width},
        {"embeddings.LayerNorm.bias", embedding.norm.bias, 1, width},
    };

    if (index < IN_EMBEDDING) {
        *tensor = first[index];
        return true;
    }
    size_t number = (index - IN_EMBEDDING) / IN_BLOCK;
    struct block_layout block = layout_block(config, number);
    const struct named_weights rest[IN_BLOCK] = {
        {"attention.self.query.weight", block.project.matrix, width, width},
        {"attention.self.key.weight", block.project.matrix + width * width, width, width},
        {"attention.self.value.weight", block.project.matrix + 2 * width * width, width, width},
        {"attention.self.query.bias", block.project.bias, 1, width},
        {"attention.self.key.bias", block.project.bias + width, 1, width},
        {"attention.self.value.bias", block.project.bias + 2 * width, 1, width},
        {"attention.output.dense.weight", block.merge.matrix, width, width},
        {"attention.output.dense.bias", block.merge.bias, 1, width},
        {"attention.output.LayerNorm.weight", block.attention_norm.gain, 1, width},
        {"attention.output.LayerNorm.bias", block.attention_norm.bias, 1, width},
        {"intermediate.dense.weight", block.expand.matrix, inner, width},
        {"intermediate.dense.bias", block.expand.bias, 1, inner},
        {"output.dense.weight", block.contract.matrix, width, inner},
        {"output.dense.bias", block.contract.bias, 1, width},
        {"output.LayerNorm.weight", block.output_norm.gain, 1, width},
        {"output.LayerNorm.bias", block.output_norm.bias, 1, width},
    };
    const struct named_weights *found = &rest[(index - IN_EMBEDDING) % IN_BLOCK];

    *tensor = *found;
    snprintf(tensor->name, sizeof tensor->name, "encoder.layer.%zu.%.40s", number, found->name);
    return number < config->blocks;
}
