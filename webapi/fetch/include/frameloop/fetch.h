/* HTTP and HTTPS, modelled on the web's fetch. Link frameloop-fetch.
 *
 * The loop itself watches libcurl's sockets; other threads only look up names and write files. The
 * fetches of one loop share connections. An idle connection neither keeps the loop alive nor wakes
 * it, and floop_destroy closes it. Child processes inherit none of fetch's descriptors. Fetches
 * that need the same name share one look-up, and neither an abort nor floop_destroy waits for it.
 * There is no cookie jar or cache.
 *
 * A URL is read as a browser reads it: blanks around it are ignored, `\` counts as `/`, spaces and
 * characters outside ASCII are escaped, and the fragment is dropped. A line break inside it is
 * refused. An international host name gives FLOOP_ENOTSUP if libcurl was built without them, and
 * with libcurl 7.87 it needs a UTF-8 locale.
 *
 * docs/limits.md has the limits, and docs/platforms.md what differs on Windows. In a web page this
 * is the browser's own fetch, whose differences are in docs/web.md. */
#ifndef FRAMELOOP_FETCH_H
#define FRAMELOOP_FETCH_H

#include <frameloop/frameloop.h>

FLOOP_BEGIN_DECLS

/* A redirect is followed as soon as its headers have arrived, whatever becomes of its body. As the
 * Fetch standard says, 301 and 302 turn POST into GET, and 303 turns every method but HEAD into
 * GET. The body and the headers that describe it are then dropped. Otherwise the method and body
 * are kept.
 *
 * Authorization, Cookie and Host do not follow a redirect to another scheme, host or port, and
 * Proxy-Authorization does not follow one to another proxy. Other headers do, so if one holds a
 * secret, use FLOOP_REDIRECT_MANUAL. */
typedef enum floop_redirect {
    FLOOP_REDIRECT_FOLLOW, /* to http and https only; the default */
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

/* Every field may be left out. Strings and the body are copied during the call.
 *
 * `method` may be any but CONNECT.
 *
 * A line in `headers` replaces the default of that name. The defaults are Accept, Accept-Encoding
 * and "User-Agent: frameloop"; no Content-Type is guessed. With a Range header, compression is not
 * offered, so the range counts the bytes that you get. Proxy-Authorization goes only to the proxy,
 * and is not sent if there is none.
 *
 * `timeout_ms` includes the wait for a connection, any redirects and the body. An abort of `signal`
 * rejects at once, unless it is a large abort: see docs/limits.md.
 *
 * The default `max_size` is 1 GiB for floop_fetch. A stream or a download has none by default.
 *
 * A relative `ca_file` starts from the working directory at the call. Without one, the system's
 * hashed folder of certificates and its bundle are trusted, and either is enough. The check of
 * certificates cannot be turned off.
 *
 * Without `proxy`, the variables http_proxy, https_proxy, all_proxy and no_proxy decide, as they
 * are at the call. A `proxy` that you give is used whatever no_proxy says. With a socks4:// or
 * socks5:// proxy, libcurl looks names up itself. The fetch then counts as under way during the
 * look-up, and a child started meanwhile may inherit two descriptors. socks5h:// has neither
 * fault. */
typedef struct floop_fetch_options {
    const char *method;         /* default "GET", or "POST" if there is a body */
    const char *const *headers; /* "Name: value" lines and then NULL: see FLOOP_HEADERS */
    const void *body;
    size_t body_size;
    floop_signal *signal; /* rejects the fetch with its reason when it aborts */
    double timeout_ms;    /* for the whole fetch, on the loop's clock; default none */
    size_t max_size;      /* the largest body of a response, both as sent and decompressed */
    floop_redirect redirect;
    const char *ca_file; /* trust the certificates in this PEM file, instead of the system's */
    const char *proxy;   /* a proxy's URL, or "" for none; default from the environment */
    floop_fetch_progress_fn *progress;
    void *data;                /* for `progress` */
    floop_release_fn *release; /* gets `data` however the fetch ends, unless the call gave NULL */
    void *reserved[8];
} floop_fetch_options;

/* Spells `headers`: .headers = FLOOP_HEADERS("Accept: image/png", "X-Level: 3"). In C++ it takes
 * only constants. */
#define FLOOP_HEADERS(...) FLOOP_STRINGS(__VA_ARGS__)

typedef struct floop_header {
    const char *name;
    const char *value;
} floop_header;

/* A response lasts as long as its result, even past the end of the loop. Its headers are as the
 * server sent them, repeats included, so Content-Length is the compressed size: use `size`. A body
 * whose Content-Encoding is unknown is passed on as it came. Only the library makes these, so the
 * struct may grow. */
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
 * `pointer` to a floop_response. Any status fulfils it, 404 too.
 *
 * A fetch keeps the loop alive and holds virtual time, so in a test no timer overtakes it. To test
 * a timeout against a silent server, move the clock with floop_advance.
 *
 * A failure rejects the promise. The message names the cause, and the URL without its password.
 *
 *   FLOOP_EINVAL           a malformed URL, method or option; a line break in a header;
 *                          Content-Length or Transfer-Encoding set by hand; a body with GET or
 *                          HEAD; a `ca_file` that cannot be read
 *   FLOOP_EPROTONOSUPPORT  a URL or a redirect that is neither http nor https
 *   FLOOP_ENOHOST          a host name that cannot be resolved
 *   FLOOP_ECONNREFUSED     no connection could be made, by us or by a proxy for HTTPS; other
 *                          codes of the system, such as FLOOP_EMFILE, can come too
 *   FLOOP_EACCES           a certificate that is not trusted, has expired or names another host;
 *                          a proxy that denies an HTTPS request with 401, 403 or 407 (for HTTP,
 *                          its answer is the response)
 *   FLOOP_ECONNRESET       a broken connection, or a response that was cut short
 *   FLOOP_EPROTO           an answer that is not valid HTTP, TLS or compressed data, or that has
 *                          two different Location or Content-Length headers
 *   FLOOP_ELOOP            too many redirects
 *   FLOOP_ELIMIT           a body past `max_size`, too many headers, or too many fetches
 *   FLOOP_ETIMEDOUT        `timeout_ms` has passed
 *   FLOOP_EABORTED         `signal` has aborted; if you gave a reason, that is the error
 *   FLOOP_ECANCELED        the loop was destroyed
 *
 * If a kept connection closes with no answer, GET, HEAD, OPTIONS, TRACE, PUT and DELETE are sent
 * again. Any other method rejects with FLOOP_ECONNRESET, since the server may have acted on it.
 *
 * A server may answer before it has read the whole upload, as with 413, and then reset the
 * connection. The promise fulfils with that answer. But if the answer and the reset both arrive
 * between libcurl's read and its next write, it rejects with FLOOP_ECONNRESET. That is likeliest
 * over TLS to a server on the same busy machine. The header "Expect: 100-continue" lets the server
 * refuse before any of the body is sent.
 *
 * The promise can fulfil with only part of a body in two cases: if nothing but the connection's
 * close marks the end, or if the server cut its compressed data short before sending it. Unlike a
 * browser, libcurl refuses a header line with no colon, and a Content-Length that is not a
 * number. */
FLOOP_API floop_promise *floop_fetch(floop *loop, const char *url,
                                     const floop_fetch_options *options);

/* As floop_fetch, but the promise fulfils once the final response's headers have arrived. The
 * response's `body` is empty, and its `stream` gives the decompressed bytes: see
 * <frameloop/stream.h>. The stream may outlive the response. After HEAD, 204 or 304, it ends at the
 * first read. Read it to its end or its error, or destroy it; that ends the fetch and calls
 * `release`.
 *
 * While the stream is not read, the server is held back, and compressed bytes are not inflated. The
 * fetch then neither keeps the loop alive nor holds virtual time.
 *
 * A failure after the headers is the stream's error, with floop_fetch's code and message. It comes
 * after the bytes that had arrived. That holds for an abort too; to drop those bytes, floop_bind
 * the stream to the signal. `signal` counts until you have read the end. `timeout_ms` and
 * `progress` run until the whole body has arrived, and the timeout runs even while you do not read.
 *
 * The request uses HTTP/1.1, since HTTP/2 would let a server send many megabytes ahead of the
 * reader. For a server that speaks only HTTP/2, use floop_fetch. Only gzip and deflate are offered
 * and undone. Any other encoding, or several at once, is passed on as it came. Compressed data that
 * ends too soon gives FLOOP_EPROTO. */
FLOOP_API floop_promise *floop_fetch_stream(floop *loop, const char *url,
                                            const floop_fetch_options *options);

/* Fetches `url` into the file at `path`, and replaces the file atomically as floop_write_file does.
 * Fulfils once the file is on disk, with a response whose `body` is empty and whose `size` is the
 * file's. A relative `path` starts from the working directory at the call. The method HEAD is
 * refused.
 *
 * If the promise rejects, the old file is as it was, and no temporary file is left. An abort is
 * ignored once the last byte has been written.
 *
 * Besides floop_fetch's errors and the file's, it rejects with FLOOP_EREJECTED if the status is not
 * `ok`, or is 204, 205 or 206, which give no whole file. That error's `pointer` is the response, so
 * after If-None-Match, look there for 304.
 *
 * A missing directory rejects with FLOOP_ENOENT before the request is sent. That check does not
 * wait for the loop's earlier changes, so await floop_make_directory first. A lack of permission or
 * room shows only after the request. */
FLOOP_API floop_promise *floop_download(floop *loop, const char *url, const char *path,
                                        const floop_fetch_options *options);

/* The value of the first header called `name`, in any case, or NULL if there is none. */
FLOOP_API const char *floop_response_header(const floop_response *response, const char *name);

FLOOP_END_DECLS

#endif
