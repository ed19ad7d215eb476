#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "growing_text.h"
#include "support.h"

static struct growing_text words;

void note(const char *format, ...)
{
    if (words.bytes)
        text_add(&words, " ");
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&words, format, arguments);
    va_end(arguments);
}

const char *take_log(void)
{
    static char *taken;
    if (!words.bytes)
        return "";
    free(taken);
    taken = words.bytes;
    words = (struct growing_text){0};
    return taken;
}

const char *error_name(int code)
{
#define ROW(name)           \
    {                       \
        FLOOP_##name, #name \
    }
    static const struct {
        int code;
        const char *name;
    } rows[] = {ROW(EINVAL),       ROW(ENOMEM),        ROW(ECANCELED),       ROW(ETIMEDOUT),
                ROW(ENOHOST),      ROW(ETHREAD),       ROW(ENESTED),         ROW(ELIMIT),
                ROW(ESTALE),       ROW(EABORTED),      ROW(EREJECTED),       ROW(EAGGREGATE),
                ROW(EPENDING),     ROW(EAWAIT),        ROW(EUNWOUND),        ROW(EACCES),
                ROW(EADDRINUSE),   ROW(EADDRNOTAVAIL), ROW(EAFNOSUPPORT),    ROW(EAGAIN),
                ROW(EBADF),        ROW(EBUSY),         ROW(ECHILD),          ROW(ECONNABORTED),
                ROW(ECONNREFUSED), ROW(ECONNRESET),    ROW(EEXIST),          ROW(EFBIG),
                ROW(EHOSTUNREACH), ROW(EIO),           ROW(EISDIR),          ROW(ELOOP),
                ROW(EMFILE),       ROW(EMSGSIZE),      ROW(ENAMETOOLONG),    ROW(ENETDOWN),
                ROW(ENETUNREACH),  ROW(ENFILE),        ROW(ENOBUFS),         ROW(ENOENT),
                ROW(ENOEXEC),      ROW(ENOSPC),        ROW(ENOTCONN),        ROW(ENOTDIR),
                ROW(ENOTEMPTY),    ROW(ENOTSOCK),      ROW(ENOTSUP),         ROW(EPERM),
                ROW(EPIPE),        ROW(EPROTO),        ROW(EPROTONOSUPPORT), ROW(EROFS),
                ROW(ESRCH),        ROW(EXDEV),         ROW(EDQUOT),          ROW(EREPLACED)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (rows[i].code == code)
            return rows[i].name;
    }
    return "UNKNOWN";
}

static void add_result(struct growing_text *text, floop_result result)
{
    if (result.error)
        text_add(text, "!%s", error_name(result.error));
    switch (result.type) {
    case FLOOP_NOTHING:
        text_add(text, "%s", result.error ? "" : "=nothing");
        break;
    case FLOOP_NUMBER:
        text_add(text, "=%.10g", result.number);
        break;
    case FLOOP_BYTES:
        text_add(text, "=%s", result.bytes);
        break;
    case FLOOP_POINTER:
        text_add(text, "=pointer");
        break;
    case FLOOP_ID:
        text_add(text, "=id");
        break;
    case FLOOP_PROMISE:
        text_add(text, "=promise");
        break;
    case FLOOP_LIST:
        text_add(text, "=[");
        for (size_t i = 0; i < result.size; i++) {
            text_add(text, "%s", i ? "," : "");
            add_result(text, result.items[i]);
        }
        text_add(text, "]");
        break;
    }
}

const char *describe(floop_result result)
{
    static char description[1024];
    struct growing_text text = {0};
    add_result(&text, result);
    snprintf(description, sizeof description, "%s", text.bytes);
    free(text.bytes);
    return description;
}
