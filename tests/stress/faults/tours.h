/* More scenes, which need Linux. Each starts in its own directory. */
#ifndef STRESS_FAULTS_TOURS_H
#define STRESS_FAULTS_TOURS_H

#include "tour.h"

enum {
    CROWD = 34 /* more descriptors than libuv is given to watch */
};

extern const struct scene file_scenes[], system_scenes[];
extern const struct scene large_file_scenes[], large_system_scenes[];

/* Makes a file with the C library's calls, which no fault strikes. */
void put_file(const char *path, const char *text);

#endif
