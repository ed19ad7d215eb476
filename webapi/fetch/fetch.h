/* Runs a fetch from start to end: its promise, signal, timeout and progress. */
#ifndef WEBAPI_FETCH_FETCH_H
#define WEBAPI_FETCH_FETCH_H

#include <frameloop/fetch.h>

struct fetch;

/* Makes a streamed fetch for a download, and returns the promise for its response, as
 * floop_fetch_stream does. Unless that is NULL, the caller holds `*made` until fetch_let_go.
 *
 * Nothing is sent before fetch_send. The fetch keeps its place for as long as it is held, so that
 * downloads wait their turn for files as they do for connections. */
floop_promise *fetch_prepare_download(floop *loop, const char *url,
                                      const floop_fetch_options *options, struct fetch **made);

/* Does nothing if the fetch has failed meanwhile. */
void fetch_send(struct fetch *fetch);

/* Ends the fetch, if it has not ended. */
void fetch_let_go(struct fetch *fetch);

#endif
