/* A signal's priority: changing it, following another's, and telling listeners. */
#ifndef WEBAPI_EVENTS_PRIORITY_H
#define WEBAPI_EVENTS_PRIORITY_H

#include "webapi/events/abort.h"

/* Gives a new signal its priority: `priority`, or by default that of `source`, which it then
 * follows. `source` may be NULL. */
void priority_init(floop_signal *signal, floop_priority priority, const floop_signal *source);

/* The specification's "signal priority change", for a controller's signal. Fails, naming `call`, if
 * a change is under way. */
int priority_change(floop_signal *leader, floop_priority priority, const char *call);

/* Call this when the controller is released. Its signal and the followers keep their priority for
 * good, so their listeners are cancelled. A change that is under way is completed first. */
void priority_lose_controller(floop_signal *leader);

#endif
