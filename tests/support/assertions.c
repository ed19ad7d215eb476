#include <string.h>

#include "support.h"

void forget_last_error(void)
{
    floop_fail(-ENOMSG, "the call set no error");
}

void check_ok(int code, const char *file, int line)
{
    if (code == 0)
        return;
    print_error("returned %d; the last error is \"%s\"\n", code, floop_last_error_message());
    _fail(file, line);
}

void check_last_error(int code, const char *words, const char *file, int line)
{
    if (floop_last_error() == code && strstr(floop_last_error_message(), words))
        return;
    print_error("the last error is %d \"%s\", not %d with \"%s\"\n", floop_last_error(),
                floop_last_error_message(), code, words);
    _fail(file, line);
}

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (text && strstr(text, words))
        return;
    print_error("\"%s\" does not contain \"%s\"\n", text ? text : "(null)", words);
    _fail(file, line);
}

void check_between(double value, double low, double high, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%.6f is not between %.6f and %.6f\n", value, low, high);
    _fail(file, line);
}
