/* HTTP and HTTPS, after the web's fetch. Link frameloop-fetch.
 *
 * In a web page this is the browser's own fetch: a URL may be relative, an option that the browser
 * cannot honour gives FLOOP_ENOTSUP, and any failure to get an answer gives FLOOP_EIO. */
#ifndef FRAMELOOP_FETCH_H
#define FRAMELOOP_FETCH_H

#include <frameloop/frameloop.h>

FLOOP_BEGIN_DECLS

typedef enum floop_redirect {
    FLOOP_REDIRECT_FOLLOW, /* up to 20, to http and https only; the default */
    FLOOP_REDIRECT_MANUAL, /* the redirect itself is the response */
} floop_redirect;

/* Counts bytes of the two bodies as they travel, so before decompression. Only the library makes
 * these, so the struct may grow. */
typedef struct floop_fetch_progress {
    uint64_t sent;
    uint64_t to_send;
    uint64_t received;
    uint64_t to_receive; /* 0 until the server has said, which it need not do */
} floop_fetch_progress;

/* Runs when a count has changed, about once a turn, and never after the fetch has ended. */
typedef void floop_fetch_progress_fn(floop *loop, const floop_fetch_progress *progress, void *data);

/* Strings and the body are copied during the call. */
typedef struct floop_fetch_options {
    const char *method;         /* default "GET", or "POST" if there is a body */
    const char *const *headers; /* "Name: value" lines and then NULL: see FLOOP_HEADERS */
    const void *body;
    size_t body_size;
    floop_signal *signal; /* rejects the fetch with its reason when it aborts */
    double timeout_ms;    /* for the whole fetch, on the loop's clock; default none */
    size_t max_size;      /* of the response's body, as sent and decompressed; default 1 GiB if it
                           * is held whole, and else none */
    floop_redirect redirect;
    const char *ca_file; /* trust the certificates in this PEM file, instead of the system's */
    const char *proxy;   /* a proxy's URL, or "" for none; default as http_proxy and its kin say */
    floop_fetch_progress_fn *progress;
    void *data;                /* for `progress` */
    floop_release_fn *release; /* gets `data` when the fetch has ended, unless it returned NULL */
    void *reserved[8];
} floop_fetch_options;

/* Spells `headers`: .headers = FLOOP_HEADERS("Accept: image/png", "X-Level: 3"). In C++ it takes
 * only constants. */
#define FLOOP_HEADERS(...) FLOOP_STRINGS_AND_NULL(__VA_ARGS__)

typedef struct floop_header {
    const char *name;
    const char *value;
} floop_header;

/* Only the library makes these, so the struct may grow. */
typedef struct floop_response {
    int status;
    bool ok;          /* the status is 200 to 299 */
    bool redirected;  /* a redirect was followed */
    const char *url;  /* where the response came from, with no password or fragment */
    const char *body; /* `size` bytes, decompressed, and then a NUL */
    size_t size;
    const floop_header *headers; /* `header_count` of them, in the order received */
    size_t header_count;
    floop_id stream; /* the body, from floop_fetch_stream; else 0 */
} floop_response;

/* Requests `url`. The promise fulfils in the poll phase, once the whole body has arrived, with a
 * `pointer` to a floop_response that lasts as long as the result. Any status fulfils it, 404 too.
 * A fetch keeps the loop alive and holds virtual time. An idle connection, kept for the loop's next
 * fetch, does neither.
 *
 * It rejects with a message that names the URL and the cause, and with:
 *   FLOOP_EINVAL           a malformed URL, method, option or header, as one with a line break
 *   FLOOP_ELIMIT           a body past `max_size`, too many headers, or 10,000 fetches in flight
 *   FLOOP_ETIMEDOUT        `timeout_ms` has passed
 *   FLOOP_EPROTONOSUPPORT  a URL or a redirect that is neither http nor https
 *   FLOOP_ELOOP            more than 20 redirects
 *   FLOOP_EACCES           a certificate that is not trusted, has expired or names another host,
 *                          or a proxy that denies an HTTPS request, as with status 407
 *   FLOOP_ECONNRESET       a response that was cut short, or none: a POST is never sent twice
 *   FLOOP_EPROTO           an answer that is not valid HTTP, TLS or compressed data
 *   FLOOP_ENOHOST          a host name that cannot be resolved
 * or with the system's own code, such as FLOOP_ECONNREFUSED. */
FLOOP_API floop_promise *floop_fetch(floop *loop, const char *url,
                                     const floop_fetch_options *options);

/* floop_fetch, but the promise fulfils once the final response's headers have arrived. Its `body`
 * is empty, and its `stream` gives the decompressed bytes: see <frameloop/stream.h>. That is so
 * even if there are none, as after HEAD. The stream does not depend on the response. Read it to its
 * end or destroy it; either ends the fetch.
 *
 * The server is held back while the stream is not read. The fetch then neither keeps the loop alive
 * nor holds virtual time.
 *
 * A later failure is the stream's error, with floop_fetch's code and message, and comes after the
 * bytes that had arrived. `timeout_ms` runs until the whole body has arrived, and `signal` counts
 * until its end has been read. */
FLOOP_API floop_promise *floop_fetch_stream(floop *loop, const char *url,
                                            const floop_fetch_options *options);

/* Fetches `url` into the file at `path`, in little memory, and replaces the file atomically as
 * floop_write_file does. Fulfils once the file is on disk, with a response whose `body` is empty
 * and whose `size` is the file's.
 *
 * If it rejects, the old file is as it was. Besides floop_fetch's errors and the file's, it rejects
 * with FLOOP_EREJECTED if the status is not `ok`, or is 204, 205 or 206, which give no whole file.
 * That error carries the response as its `pointer`. A missing directory is found before the request
 * is sent. An abort is ignored once the last byte has been written. */
FLOOP_API floop_promise *floop_download(floop *loop, const char *url, const char *path,
                                        const floop_fetch_options *options);

/* The value of the first header called `name`, in any case, or NULL if there is none. */
FLOOP_API const char *floop_response_header(const floop_response *response, const char *name);

FLOOP_END_DECLS

#endif
