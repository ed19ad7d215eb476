#include "webapi/fetch/streaming/inflater.h"

#include <frameloop/frameloop.h>

enum {
    GZIP_FIRST_BYTE = 0x1f,
    EITHER_HEADER =
        32, /* Added to the window's size, this lets zlib take gzip's header or its own. */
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
        return floop_fail(FLOOP_ENOMEM, "no memory");
    inflater->stage = INFLATER_RUNNING;
    return 0;
}

ptrdiff_t inflater_run(struct inflater *inflater, const char *input, size_t *size, char *output,
                       size_t room)
{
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
        return floop_fail(FLOOP_ENOMEM, "no memory");
    return fail(zip->msg ? zip->msg : zError(code));
}

int inflater_check_end(const struct inflater *inflater)
{
    return inflater->stage == INFLATER_RUNNING ? fail("the compressed data ends too soon") : 0;
}

void inflater_clear(struct inflater *inflater)
{
    if (inflater->stage != INFLATER_NEW)
        inflateEnd(&inflater->zip);
}
