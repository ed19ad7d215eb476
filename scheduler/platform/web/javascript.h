/* Writing JavaScript in C files, so that a program needs no link flag for it. */
#ifndef SCHEDULER_PLATFORM_WEB_JAVASCRIPT_H
#define SCHEDULER_PLATFORM_WEB_JAVASCRIPT_H

#include <emscripten.h>

/* As EM_JS, for a function that may unwind the stack. Asyncify knows those by this prefix. */
#define SUSPENDING_JS(name, parameters, ...)                \
    EM_JS(void, __asyncjs__##name, parameters, __VA_ARGS__) \
    static __typeof__(__asyncjs__##name) *const name = __asyncjs__##name;

/* Names the parts of Emscripten's own JavaScript that a file uses. */
#ifdef EM_JS_DEPS
#define JS_USES EM_JS_DEPS
#else
#define JS_USES(tag, parts)
#endif

#endif
