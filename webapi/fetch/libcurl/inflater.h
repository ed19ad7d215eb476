/* Undoes gzip or deflate, no faster than the reader asks. libcurl inflates all that it has read at
 * once, paused or not, and one read can become a thousand times its size. */
#ifndef WEBAPI_FETCH_LIBCURL_INFLATER_H
#define WEBAPI_FETCH_LIBCURL_INFLATER_H

#include "webapi/fetch/exchange.h"

/* Some servers send "deflate" bare, without its zlib header. Returns NULL if there is no memory. */
struct decoder *inflater_new(bool may_be_bare);

#endif
