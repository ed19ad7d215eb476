#include "high_score.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include <jansson.h>

#include "console.h"

#define FORMAT_VERSION 1
#define SAVE_WITHIN_MS 2000
#define LONGEST_PATH 4096

/* Notepad may begin a file with this mark, which JSON does not allow. */
static size_t byte_order_mark_size(floop_result file)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return file.size >= sizeof mark && memcmp(file.bytes, mark, sizeof mark) == 0 ? sizeof mark : 0;
}

/* The score, FLOOP_ENOTSUP for a newer format, or FLOOP_EINVAL for a damaged file. */
static floop_result score_in(const json_t *root)
{
    const double version = json_number_value(json_object_get(root, "version"));
    if (version > FORMAT_VERSION)
        return floop_error(FLOOP_ENOTSUP, "it is from a newer release");
    if (version < FORMAT_VERSION)
        return floop_error(FLOOP_EINVAL, "its \"version\" must be %d, with no quotes",
                           FORMAT_VERSION);

    const json_t *field = json_object_get(root, "score");
    if (!json_is_number(field))
        return floop_error(FLOOP_EINVAL, "its \"score\" must be a number, with no quotes");
    const double score = json_number_value(field);
    if (score < 0 || score > INT_MAX || score != (int)score)
        return floop_error(FLOOP_EINVAL, "its score, %.15g, is not a whole number from 0 to %d",
                           score, INT_MAX);
    return floop_number(score);
}

static floop_result parse(floop_result file)
{
    const size_t skipped = byte_order_mark_size(file);
    json_error_t error;
    /* JSON has one kind of number, so a tool may write 12340 as 12340.0 or 1.234e4. */
    json_t *root = json_loadb(file.bytes + skipped, file.size - skipped,
                              JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, &error);
    if (!root)
        return floop_error(FLOOP_EINVAL, "it is not JSON in UTF-8: line %d: %s", error.line,
                           error.text);
    const floop_result score = score_in(root);
    json_decref(root);
    return score;
}

static floop_result write_score(floop *loop, const char *path, int score)
{
    char text[64];
    const int size =
        snprintf(text, sizeof text, "{\"version\": %d, \"score\": %d}\n", FORMAT_VERSION, score);
    const floop_result written = floop_await(floop_write_file(loop, path, text, size, NULL));
    return written.error ? written : floop_number(score);
}

static floop_result replace_damaged(floop *loop, const char *path, floop_result file,
                                    const char *why)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    char copy[LONGEST_PATH + 64];
    snprintf(copy, sizeof copy, "%s.damaged-%lld.%09ld", path, (long long)now.tv_sec,
             now.tv_usec * 1000L);

    const floop_result kept =
        floop_await(floop_write_file(loop, copy, file.bytes, file.size, NULL));
    if (kept.error)
        return kept;
    demo_warn("%s was damaged: %s; it is kept as %s", path, why, copy);
    return write_score(loop, path, 0);
}

/* The score in the file, or an error if the file must not be written. */
static floop_result read_score(floop *loop, void *data)
{
    const struct high_score *high_score = data;
    const char *path = high_score->path;
    const floop_result file = floop_await(floop_read_file(loop, path, NULL));
    if (file.error)
        return file.error == FLOOP_ENOENT ? floop_number(0) : file;

    const floop_result score = parse(file);
    if (!score.error)
        return score;
    const floop_result outcome =
        score.error == FLOOP_EINVAL
            ? replace_damaged(loop, path, file, score.message)
            : floop_error(score.error, "%s is left alone: %s", path, score.message);
    floop_result_release(score);
    return outcome;
}

/* Gives the file and the game the better of their two scores. Reading before each
 * write respects what another copy of the game has saved meanwhile. */
static floop_result reconcile(floop *loop, void *data)
{
    struct high_score *high_score = data;
    floop_result stored = floop_await(floop_async(loop, read_score, high_score));
    while (!stored.error && stored.number < high_score->best)
        stored = write_score(loop, high_score->path, high_score->best);

    if (!stored.error)
        high_score->best = (int)stored.number;
    else if (stored.error != FLOOP_ECANCELED)
        demo_warn("the high score cannot be saved: %s", stored.message);
    return floop_nothing();
}

static floop_result save_when_idle(floop *loop, void *data)
{
    struct high_score *high_score = data;
    high_score->saving = true;
    floop_await(floop_next_idle(loop, SAVE_WITHIN_MS, NULL));
    const floop_result saved = reconcile(loop, high_score);
    high_score->saving = false;
    return saved;
}

floop_promise *high_score_load(floop *loop, struct high_score *high_score)
{
    if (!high_score->path)
        return floop_resolved(loop, floop_nothing());
    return floop_async(loop, reconcile, high_score);
}

void high_score_offer(floop *loop, struct high_score *high_score, int score)
{
    if (score <= high_score->best)
        return;
    high_score->best = score;
    if (high_score->path && !high_score->saving)
        floop_async(loop, save_when_idle, high_score);
}
