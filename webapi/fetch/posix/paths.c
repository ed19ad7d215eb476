#include "webapi/fetch/paths.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <frameloop/frameloop.h>

#include "webapi/fetch/no_memory.h"

char *system_absolute_path(const char *path)
{
    char folder[PATH_MAX] = "";
    const bool is_relative = path[0] != '/';
    if (is_relative && !getcwd(folder, sizeof folder)) {
        floop_fail(FLOOP_EINVAL, "no working directory for %s: %s", path, floop_strerror(-errno));
        return NULL;
    }
    const size_t size = strlen(folder) + strlen(path) + sizeof "/";
    char *whole = malloc(size);
    if (whole)
        (void)snprintf(whole, size, "%s%s%s", folder, is_relative ? "/" : "", path);
    else
        fail_no_memory();
    return whole;
}

bool system_is_separator(char character)
{
    return character == '/';
}
