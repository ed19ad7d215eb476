/* The last error of each thread, and what the codes mean. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <uv.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>

enum {
    MESSAGE_SIZE = 512
};

_Static_assert((int)FLOOP_ENOHOST == (int)UV_EAI_NONAME, "look-ups pass libuv's code on");

static _Thread_local int last_code;
static _Thread_local char last_message[MESSAGE_SIZE];

int floop_fail(int code, const char *format, ...)
{
    /* An argument may be the previous message. */
    char message[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(last_message, message, sizeof message);
    last_code = code;
    return code;
}

int floop_last_error(void)
{
    return last_code;
}

const char *floop_last_error_message(void)
{
    return last_message;
}

/* uv_strerror leaks a string for each code that it does not know, so its table is read directly. */
static const char *describe_system_error(int code)
{
#define ROW(name, text) {UV_##name, text},
    static const struct {
        int code;
        const char *text;
    } rows[] = {UV_ERRNO_MAP(ROW){-EDQUOT, "disk quota exceeded"}};
#undef ROW
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (rows[i].code == code)
            return rows[i].text;
    }
    return "unknown error";
}

const char *floop_strerror(int code)
{
    switch (code) {
    case 0:
        return "no error";
    case FLOOP_ETIMEDOUT:
        return "timed out";
    case FLOOP_ETHREAD:
        return "called from a thread that does not own the loop";
    case FLOOP_ENESTED:
        return "not allowed from inside a callback";
    case FLOOP_ELIMIT:
        return "past a limit";
    case FLOOP_ESTALE:
        return "the id has ended";
    case FLOOP_EABORTED:
        return "aborted";
    case FLOOP_EREJECTED:
        return "rejected";
    case FLOOP_EAGGREGATE:
        return "every promise was rejected";
    case FLOOP_EPENDING:
        return "the promise has not settled";
    case FLOOP_EAWAIT:
        return "await outside an async function";
    default:
        return describe_system_error(code);
    }
}
