/* Makes the floop_response that a fetch fulfils with. */
#ifndef WEBAPI_FETCH_RESPONSE_H
#define WEBAPI_FETCH_RESPONSE_H

#include <frameloop/fetch.h>

#include "webapi/fetch/transfer.h"

/* Copies a finished transfer's headers and takes over its body, or only copies the headers if the
 * request is streamed. Returns NULL if there is no memory. */
floop_response *response_create(struct transfer *transfer);
void response_free(void *response);

#endif
