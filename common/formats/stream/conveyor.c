/* Blocks go round a ring: the caller feeds them, any thread takes the oldest that waits, and
 * whoever finishes the oldest of all writes out those that are ready. The caller takes blocks too
 * once the others have enough, so N threads are busy and not N + 1. */
#include "common/formats/stream/conveyor.h"

#include <pthread.h>

#include "common/base/memory.h"
#include "common/base/notice.h"
#include "common/base/parallel.h"

enum {
    BLOCKS_A_THREAD = 4,
    BLOCK_BYTES = 256 * 1024,
    /* A longer row is taken alone and where it lies, so that memory holds one of them at most. */
    HUGE_ROW = 1024 * 1024,
};

struct block {
    struct buffer copy, out;
    struct span lines;
    size_t lines_before, nrows;
    struct error err;
    bool idle, done;
};

struct hand {
    void *worker; /* opened when first needed */
    struct stream *rows;
};

struct conveyor {
    struct outlet outlet; /* first, for convey_output */
    struct stage *stage;
    struct stream *in;
    struct output *out;
    struct crew *crew;
    struct hand *hands;
    size_t nhelpers; /* 0 until there is a backlog */

    pthread_mutex_t lock;
    pthread_cond_t fed, written;
    struct block *ring;
    size_t ring_size, nfed, ntaken, nwritten;
    bool writing, ended;
    struct error failure;
};

/* These three are called, and return, with the lock held. */

static void write_ready(struct conveyor *conveyor)
{
    struct block *block;

    while (!conveyor->writing
           && (block = &conveyor->ring[conveyor->nwritten % conveyor->ring_size])->done) {
        bool wanted = !error_is_set(&conveyor->failure);
        struct error unwritten = {0};

        conveyor->writing = true;
        pthread_mutex_unlock(&conveyor->lock);
        if (wanted
            && !output_write(conveyor->out, buffer_span(&block->out), block->idle, &unwritten))
            block->err = unwritten;
        notice_rows(block->lines_before + block->nrows - 1);
        if (block->lines.len > HUGE_ROW)
            buffer_free(&block->out);
        pthread_mutex_lock(&conveyor->lock);
        if (wanted && error_is_set(&block->err))
            conveyor->failure = block->err;
        block->done = conveyor->writing = false;
        conveyor->nwritten++;
        pthread_cond_signal(&conveyor->written);
    }
}

static void take_block(struct conveyor *conveyor, struct hand *hand)
{
    struct block *block = &conveyor->ring[conveyor->ntaken++ % conveyor->ring_size];

    pthread_mutex_unlock(&conveyor->lock);
    if (hand->worker == NULL)
        *hand =
            (struct hand){conveyor->stage->open_worker(conveyor->stage), stream_twin(conveyor->in)};
    block->out.len = 0;
    block->err.message[0] = '\0';
    stream_give(hand->rows, block->lines, block->lines_before);
    conveyor->stage->run(hand->worker, hand->rows, &block->out, &block->err);
    pthread_mutex_lock(&conveyor->lock);
    block->done = true;
    write_ready(conveyor);
}

/* The caller's share: works or waits until no more than so many blocks wait or are unwritten. */
static void catch_up(struct conveyor *conveyor, size_t waiting, size_t unwritten)
{
    while (conveyor->nfed - conveyor->ntaken > waiting
           || conveyor->nfed - conveyor->nwritten > unwritten)
        if (conveyor->ntaken < conveyor->nfed)
            take_block(conveyor, &conveyor->hands[0]);
        else
            pthread_cond_wait(&conveyor->written, &conveyor->lock);
}

static void help(void *context, size_t helper)
{
    struct conveyor *conveyor = context;

    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->ended)
        if (conveyor->ntaken < conveyor->nfed)
            take_block(conveyor, &conveyor->hands[helper + 1]);
        else
            pthread_cond_wait(&conveyor->fed, &conveyor->lock);
    pthread_mutex_unlock(&conveyor->lock);
}

static bool is_sound(struct conveyor *conveyor, struct error *err)
{
    bool sound = !error_is_set(&conveyor->failure);

    if (!sound)
        *err = conveyor->failure;
    pthread_mutex_unlock(&conveyor->lock);
    return sound;
}

static bool drain(struct conveyor *conveyor, struct error *err)
{
    pthread_mutex_lock(&conveyor->lock);
    catch_up(conveyor, 0, 0);
    return is_sound(conveyor, err);
}

static void cut_block(const struct conveyor *conveyor, struct span *rest, struct block *block)
{
    const char *end = rest->data;

    for (block->nrows = 0; block->nrows < conveyor->stage->block_rows && end < span_end(*rest)
         && end - rest->data < BLOCK_BYTES;
         block->nrows++)
        end = (const char *)memchr(end, '\n', (size_t)(span_end(*rest) - end)) + 1;
    block->lines = span_between(rest->data, end);
    block->lines_before = conveyor->in->line_number;
    conveyor->in->line_number += block->nrows;
    *rest = span_after(*rest, block->lines.len);
}

static bool feed_block(struct conveyor *conveyor, struct span *rest, bool idle, struct error *err)
{
    struct block *block = &conveyor->ring[conveyor->nfed % conveyor->ring_size];

    cut_block(conveyor, rest, block);
    if (conveyor->nhelpers == 0 && (rest->len > 0 || !idle) && crew_size(conveyor->crew) > 1) {
        conveyor->nhelpers = crew_size(conveyor->crew) - 1;
        crew_start(conveyor->crew, conveyor->nhelpers, help, conveyor);
    }
    block->idle = idle && rest->len == 0;

    bool at_once = conveyor->nhelpers == 0 || block->lines.len > HUGE_ROW || block->idle;

    if (!at_once) {
        block->copy.len = 0;
        buffer_reserve(&block->copy, block->lines.len + SOURCE_SLACK);
        buffer_put(&block->copy, block->lines);
        block->lines = buffer_span(&block->copy);
    }
    pthread_mutex_lock(&conveyor->lock);
    if (at_once)
        catch_up(conveyor, 0, conveyor->ring_size);
    conveyor->nfed++;
    if (at_once) {
        catch_up(conveyor, 0, 0);
    } else {
        pthread_cond_signal(&conveyor->fed);
        catch_up(conveyor, 2 * conveyor->nhelpers, conveyor->ring_size - 1);
    }
    return is_sound(conveyor, err);
}

static bool feed(struct conveyor *conveyor, struct span lines, bool idle, struct error *err)
{
    while (lines.len > 0)
        if (!feed_block(conveyor, &lines, idle, err))
            return false;
    return !idle || (drain(conveyor, err) && output_flush(conveyor->out, err));
}

static struct conveyor conveyor_new(struct stage *stage, size_t nthreads, struct output *out)
{
    struct crew *crew = crew_new(nthreads);
    size_t ring_size = BLOCKS_A_THREAD * crew_size(crew);

    return (struct conveyor){
        .stage = stage,
        .out = out,
        .crew = crew,
        .hands = allocate(crew_size(crew), sizeof(struct hand)),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .fed = PTHREAD_COND_INITIALIZER,
        .written = PTHREAD_COND_INITIALIZER,
        .ring = allocate(ring_size, sizeof(struct block)),
        .ring_size = ring_size,
    };
}

static bool start(struct conveyor *conveyor, struct stream *in, struct error *err)
{
    conveyor->in = in;
    return conveyor->stage->start(conveyor->stage, in, conveyor->out, err)
        && output_send_block(conveyor->out, err);
}

/* Even after the input has failed, the rows before get their answers; an error among them is the
 * earlier, and takes its place. */
static bool finish(struct conveyor *conveyor, struct error *err)
{
    drain(conveyor, err);
    pthread_mutex_lock(&conveyor->lock);
    conveyor->ended = true;
    pthread_mutex_unlock(&conveyor->lock);
    pthread_cond_broadcast(&conveyor->fed);
    crew_finish(conveyor->crew);
    for (size_t i = 0; i < crew_size(conveyor->crew); i++) {
        if (conveyor->hands[i].worker != NULL)
            conveyor->stage->close_worker(conveyor->hands[i].worker);
        stream_close(conveyor->hands[i].rows);
    }
    for (size_t i = 0; i < conveyor->ring_size; i++) {
        buffer_free(&conveyor->ring[i].copy);
        buffer_free(&conveyor->ring[i].out);
    }
    free(conveyor->ring);
    free(conveyor->hands);
    crew_free(conveyor->crew);
    return !error_is_set(err);
}

bool convey_stream(struct stage *stage, struct stream *in, size_t nthreads, struct output *out,
                   struct error *err)
{
    struct conveyor conveyor = conveyor_new(stage, nthreads, out);
    struct source *source = &in->source;
    struct span lines = SPAN("");
    bool ok = start(&conveyor, in, err);

    source->tied = NULL; /* other threads write now, so flushing is left to feed */
    do {
        struct span unread = source_unread(source);
        bool waits = memchr(unread.data, '\n', unread.len) == NULL && !source_await(source, 0);

        ok = ok && feed(&conveyor, lines, waits && unread.len == 0, err);
        if (ok && waits && unread.len > 0)
            ok = drain(&conveyor, err) && feed(&conveyor, SPAN(""), source_is_idle(source), err);
    } while (ok && stream_next_lines(in, &lines, err));
    return finish(&conveyor, err);
}

static bool take_rows(struct outlet *outlet, struct span rows, bool idle, struct error *err)
{
    struct conveyor *conveyor = (struct conveyor *)outlet;

    if (conveyor->in == NULL && rows.len == 0)
        return true;
    if (conveyor->in == NULL) {
        struct stream *in = stream_of_header("the input", span_cut(&rows, '\n'), err);

        if (in == NULL || !start(conveyor, in, err))
            return false;
    }
    return feed(conveyor, rows, idle, err);
}

bool convey_output(struct stage *stage,
                   bool (*produce)(void *context, struct output *rows, struct error *err),
                   void *context, size_t nthreads, struct output *out, struct error *err)
{
    struct conveyor conveyor = conveyor_new(stage, nthreads, out);
    struct output rows = {.fd = out->fd, .name = out->name, .outlet = &conveyor.outlet};
    struct error later = {0};

    conveyor.outlet.take = take_rows;
    produce(context, &rows, err);
    if (!output_flush(&rows, &later) && !error_is_set(err))
        *err = later;
    finish(&conveyor, err);
    buffer_free(&rows.pending);
    stream_close(conveyor.in);
    return !error_is_set(err);
}
