#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support.h"

static char *words;
static size_t length;
static FILE *log_stream;

void note(const char *format, ...)
{
    if (log_stream)
        fputc(' ', log_stream);
    else
        log_stream = open_memstream(&words, &length);
    assert_non_null(log_stream);

    va_list arguments;
    va_start(arguments, format);
    vfprintf(log_stream, format, arguments);
    va_end(arguments);
}

const char *take_log(void)
{
    static char *taken;
    if (!log_stream)
        return "";
    fclose(log_stream);
    log_stream = NULL;
    free(taken);
    taken = words;
    return taken;
}

static const char *error_name(int code)
{
    switch (code) {
    case FLOOP_ETHREAD:
        return "ETHREAD";
    case FLOOP_ENESTED:
        return "ENESTED";
    case FLOOP_ELIMIT:
        return "ELIMIT";
    case FLOOP_ESTALE:
        return "ESTALE";
    case FLOOP_EABORTED:
        return "EABORTED";
    case FLOOP_EREJECTED:
        return "EREJECTED";
    case FLOOP_EAGGREGATE:
        return "EAGGREGATE";
    case FLOOP_EPENDING:
        return "EPENDING";
    case FLOOP_EAWAIT:
        return "EAWAIT";
    default:
        return strerrorname_np(-code) ? strerrorname_np(-code) : "UNKNOWN";
    }
}

static void print_result(FILE *out, floop_result result)
{
    if (result.error)
        fprintf(out, "!%s", error_name(result.error));
    switch (result.type) {
    case FLOOP_NOTHING:
        fputs(result.error ? "" : "=nothing", out);
        break;
    case FLOOP_NUMBER:
        fprintf(out, "=%.10g", result.number);
        break;
    case FLOOP_BYTES:
        fprintf(out, "=%s", result.bytes);
        break;
    case FLOOP_POINTER:
        fputs("=pointer", out);
        break;
    case FLOOP_ID:
        fputs("=id", out);
        break;
    case FLOOP_PROMISE:
        fputs("=promise", out);
        break;
    case FLOOP_LIST:
        fputs("=[", out);
        for (size_t i = 0; i < result.size; i++) {
            fputs(i ? "," : "", out);
            print_result(out, result.items[i]);
        }
        fputc(']', out);
        break;
    }
}

const char *describe(floop_result result)
{
    static char text[1024];
    FILE *out = fmemopen(text, sizeof text, "w");
    assert_non_null(out);
    print_result(out, result);
    fclose(out);
    return text;
}
