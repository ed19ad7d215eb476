#include "webapi/fetch/libcurl/inflater.h"

#include <stdlib.h>

#include <zlib.h>

enum {
    GZIP_FIRST_BYTE = 0x1f,
    EITHER_HEADER =
        32, /* Added to the window's size, this lets zlib take gzip's header or its own. */
};

struct inflater {
    struct decoder decoder; /* This comes first, so that it can be cast to its inflater. */
    z_stream zip;
    bool may_be_bare;
    enum {
        INFLATER_NEW,
        INFLATER_RUNNING,
        INFLATER_BETWEEN, /* One gzip member has ended, and another may follow. */
        INFLATER_DONE,
    } stage;
};

/* These are libcurl's words, so that the error is the same as floop_fetch's. */
static int fail(const char *cause)
{
    return floop_fail(-EPROTO, "Error while processing content unencoding: %s", cause);
}

static int begin(struct inflater *inflater, unsigned char first)
{
    const bool has_header = first == GZIP_FIRST_BYTE || (first & 0x0f) == Z_DEFLATED;
    const int window =
        has_header || !inflater->may_be_bare ? MAX_WBITS + EITHER_HEADER : -MAX_WBITS;
    if (inflateInit2(&inflater->zip, window) != Z_OK)
        return fail_no_memory();
    inflater->stage = INFLATER_RUNNING;
    return 0;
}

static ptrdiff_t run(struct decoder *decoder, const char *input, size_t *size, char *output,
                     size_t room)
{
    struct inflater *inflater = (struct inflater *)decoder;
    z_stream *zip = &inflater->zip;
    if (*size > 0 && inflater->stage == INFLATER_NEW && begin(inflater, (unsigned char)*input) < 0)
        return floop_last_error();
    if (*size > 0 && inflater->stage == INFLATER_BETWEEN) {
        inflateReset(zip);
        /* Browsers ignore whatever else follows the compressed data. */
        inflater->stage = *input == GZIP_FIRST_BYTE ? INFLATER_RUNNING : INFLATER_DONE;
    }
    if (inflater->stage != INFLATER_RUNNING)
        return 0;

    zip->next_in = (Bytef *)input;
    zip->avail_in = (uInt)*size;
    zip->next_out = (Bytef *)output;
    zip->avail_out = (uInt)room;
    const int code = inflate(zip, Z_NO_FLUSH);
    const size_t made = room - zip->avail_out;
    *size -= zip->avail_in;
    if (code == Z_STREAM_END)
        inflater->stage = INFLATER_BETWEEN;
    /* The bytes before a fault go first. zlib reports the fault again on the next call. */
    if (made > 0 || code == Z_OK || code == Z_STREAM_END || code == Z_BUF_ERROR)
        return (ptrdiff_t)made;
    if (code == Z_MEM_ERROR)
        return fail_no_memory();
    return fail(zip->msg ? zip->msg : zError(code));
}

static int check_end(const struct decoder *decoder)
{
    const struct inflater *inflater = (const struct inflater *)decoder;
    return inflater->stage == INFLATER_RUNNING ? fail("the compressed data ends too soon") : 0;
}

static void free_inflater(struct decoder *decoder)
{
    struct inflater *inflater = (struct inflater *)decoder;
    if (inflater->stage != INFLATER_NEW)
        inflateEnd(&inflater->zip);
    free(inflater);
}

struct decoder *inflater_new(bool may_be_bare)
{
    struct inflater *inflater = malloc(sizeof *inflater);
    if (!inflater)
        return NULL;
    *inflater = (struct inflater){{run, check_end, free_inflater}, .may_be_bare = may_be_bare};
    return &inflater->decoder;
}
