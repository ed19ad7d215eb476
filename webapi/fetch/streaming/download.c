/* floop_download: a chain of steps that copies a streamed fetch to a file stream. */
#include <frameloop/fetch.h>

#include <stdlib.h>
#include <string.h>

#include <frameloop/held.h>

#include "webapi/fetch/fetch.h"
#include "webapi/fetch/paths.h"
#include "webapi/fetch/text.h"

/* A download belongs to the last promise of its chain. */
struct download {
    floop *loop;
    char *path; /* absolute */
    floop_signal *signal;
    struct fetch *fetch;
    floop_promise *answer; /* for the fetch's response */
    floop_id file;
};

static floop_response *response_of(const struct download *download)
{
    return floop_promise_result(download->answer).pointer;
}

static floop_result cannot_write(const struct download *download, int error)
{
    return floop_error(error, "floop_download: cannot write %s: %s", download->path,
                       floop_strerror(error));
}

/* The path is only looked at before the request. Opening the file then would take a descriptor for
 * each download that waits its turn. */
static floop_result check_path(floop *loop, floop_result found, void *data)
{
    const struct download *download = data;
    if (!found.error) {
        const floop_file_info *info = found.pointer;
        return info->type == FLOOP_FILE_DIRECTORY ? cannot_write(download, -EISDIR) : found;
    }
    if (found.error != -ENOENT)
        return found;
    size_t length = strlen(download->path);
    while (length > 0 && !system_is_separator(download->path[length - 1]))
        length--;
    char *folder = text_copy(download->path, length);
    if (!folder)
        return cannot_write(download, FLOOP_ENOMEM);
    floop_promise *checked = floop_stat(loop, folder, download->signal);
    free(folder);
    return floop_follow(checked);
}

static floop_result send_request(floop *loop, floop_result checked, void *data)
{
    (void)loop;
    const struct download *download = data;
    /* If the fetch has failed already, as by an abort, its error is the one to give. */
    if (floop_promise_result(download->answer).error == FLOOP_EPENDING && checked.error)
        return checked.error == -ENOENT ? cannot_write(download, -ENOENT) : checked;
    fetch_send(download->fetch);
    return floop_follow(download->answer);
}

static floop_result open_file(floop *loop, floop_result answer, void *data)
{
    const struct download *download = data;
    const floop_response *response = answer.pointer;
    if (!response->ok || (response->status >= 204 && response->status <= 206))
        return floop_error_with(answer, FLOOP_EREJECTED,
                                "fetch %s: status %d, so %s is not written", response->url,
                                response->status, download->path);
    return floop_follow(floop_open_file_stream(loop, download->path, NULL, download->signal));
}

static floop_result copy_body(floop *loop, floop_result file, void *data)
{
    struct download *download = data;
    download->file = file.id;
    return floop_follow(
        floop_stream_copy(loop, response_of(download)->stream, file.id, download->signal));
}

/* An abort from here on is ignored, since the file might be replaced in spite of it. */
static floop_result commit_file(floop *loop, floop_result copied, void *data)
{
    const struct download *download = data;
    if (floop_signal_aborted(download->signal))
        return floop_signal_reason(download->signal);
    response_of(download)->size = (size_t)copied.number;
    return floop_follow(floop_stream_finish(loop, download->file, NULL));
}

static floop_result give_response(floop *loop, floop_result committed, void *data)
{
    (void)loop;
    (void)committed;
    const struct download *download = data;
    return floop_promise_result(download->answer);
}

static floop_result ignore(floop *loop, floop_result error, void *data)
{
    (void)loop;
    (void)error;
    (void)data;
    return floop_nothing();
}

static void end_download(void *data)
{
    struct download *download = data;
    floop_cancel(download->loop, download->file);
    if (download->answer && floop_promise_result(download->answer).error == 0) {
        floop_cancel(download->loop, response_of(download)->stream);
        response_of(download)->stream = 0;
    }
    if (download->fetch)
        fetch_let_go(download->fetch);
    floop_promise_release(download->answer);
    floop_signal_let_go(download->signal);
    free(download->path);
    free(download);
}

/* Returns the chain's last promise, which then owns the download, or NULL. */
static floop_promise *chain_steps(floop_promise *first, struct download *download)
{
    floop_promise *last = floop_then(first, check_path, check_path, download);
    last = floop_then(last, send_request, send_request, download);
    last = floop_then(last, open_file, NULL, download);
    last = floop_then(last, copy_body, NULL, download);
    last = floop_then(last, commit_file, NULL, download);
    last = floop_then(last, give_response, NULL, download);
    return last && floop_promise_on_release(last, end_download) == 0 ? last : NULL;
}

/* Returns what the first step is to get. */
static floop_result look_at_path(struct download *download, const char *path)
{
    /* The fetch may fail before a step waits for it, which is not an unhandled rejection. */
    if (!floop_catch(download->answer, ignore, NULL))
        return floop_follow(NULL);
    if (!path || !*path)
        return floop_error(FLOOP_EINVAL, "floop_download: the path is %s", path ? "empty" : "NULL");
    download->path = system_absolute_path(path);
    if (!download->path)
        return floop_error(floop_last_error(), "floop_download: %s", floop_last_error_message());
    return floop_follow(floop_stat(download->loop, download->path, download->signal));
}

floop_promise *floop_download(floop *loop, const char *url, const char *path,
                              const floop_fetch_options *options)
{
    if (floop_check(loop, __func__) < 0)
        return NULL;
    struct download *download = malloc(sizeof *download);
    if (!download) {
        floop_fail(FLOOP_ENOMEM, "floop_download: no memory");
        return NULL;
    }
    *download = (struct download){.loop = loop};
    /* No step runs before `first` is resolved, so a chain that cannot be completed does nothing. */
    floop_promise *first = floop_promise_create_lent(loop);
    floop_promise *last = chain_steps(first, download);
    floop_promise *answer =
        last ? fetch_prepare_download(loop, url, options, &download->fetch) : NULL;
    if (answer) {
        download->answer = floop_promise_retain(answer);
        download->signal = floop_signal_hold(options ? options->signal : NULL);
        floop_resolve(first, look_at_path(download, path));
    }
    if (!last)
        free(download);
    floop_promise_release_lent(first);
    return answer ? last : NULL;
}
