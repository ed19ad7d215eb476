/* Finding the members of a process group. kill would count zombies too, which in a container may
 * never be reaped. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "scheduler/platform/posix/failures.h"
#include "scheduler/platform/posix/system_calls.h"

const bool group_counts_zombies = false;

static bool is_running(int pid)
{
    char text[128];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    FILE *file = fopen(text, "re");
    if (!file)
        return is_trouble(-errno);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    /* The state follows the program's name, which may hold brackets itself. */
    const char *name_end = strrchr(text, ')');
    return name_end && strncmp(name_end, ") Z", 3) != 0;
}

bool group_is_running(int group)
{
    DIR *processes = opendir("/proc");
    /* A member that is taken for gone would lose its grace, so a shortage means asking again. */
    if (!processes)
        return is_trouble(-errno);
    bool is_found = false;
    for (const struct dirent *entry; !is_found && (entry = readdir(processes));) {
        const int pid = (int)strtol(entry->d_name, NULL, 10);
        is_found = pid > 0 && getpgid(pid) == group && is_running(pid);
    }
    closedir(processes);
    return is_found;
}
