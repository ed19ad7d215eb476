/* A file to write to, which may be a pipe whose reader goes away. */
#ifndef SCHEDULER_PLATFORM_LINUX_OUTPUT_H
#define SCHEDULER_PLATFORM_LINUX_OUTPUT_H

#include <stdio.h>

/* As fopen for writing, but a broken pipe is an error and not a signal. */
FILE *output_open(const char *path);

#endif
