/* The last error of each thread, and what the codes mean. */
#include <stdarg.h>
#include <stdio.h>

#include <frameloop/error.h>
#include <frameloop/extend.h>

#include "scheduler/base/checks.h"
#include "scheduler/platform/process.h"

enum {
    MESSAGE_SIZE = 512
};

static _Thread_local int last_code;
static _Thread_local char last_message[MESSAGE_SIZE];

void error_record(int code, const char *message)
{
    (void)snprintf(last_message, sizeof last_message, "%s", message);
    last_code = code;
}

/* A program seldom looks at what a call returns. A bad argument may have come from its user. */
static void tell_checked_mode(int code, const char *message)
{
    if (code == FLOOP_ETHREAD || code == FLOOP_EAWAIT || code == FLOOP_EUNWOUND)
        report_mistake("%s", message);
    else if (code == FLOOP_EINVAL || code == FLOOP_ELIMIT)
        report_warning("%s", message);
}

int floop_fail(int code, const char *format, ...)
{
    /* An argument may be the previous message. */
    char message[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_record(code, message);
    tell_checked_mode(code, message);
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

static const char *describe_system_error(int code)
{
    const char *text = system_error_text(code);
    return text ? text : "unknown error";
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
    case FLOOP_EUNWOUND:
        return "an exception or longjmp has left a run of the loop";
    default:
        return describe_system_error(code);
    }
}
