/* Makes the floop_response that a fetch fulfils with. */
#ifndef WEBAPI_FETCH_RESPONSE_H
#define WEBAPI_FETCH_RESPONSE_H

#include <frameloop/fetch.h>

#include "webapi/fetch/exchange.h"

/* Copies a finished exchange's headers and, unless the request is streamed, copies or takes over
 * its body. Returns a pointer to the response, or FLOOP_ENOMEM, which needs no release. */
floop_result response_create(const struct request *request, struct exchange *exchange);

#endif
