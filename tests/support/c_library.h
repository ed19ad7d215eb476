/* The few functions of POSIX that the tests use and Windows' C library lacks. */
#ifndef TESTS_SUPPORT_C_LIBRARY_H
#define TESTS_SUPPORT_C_LIBRARY_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef _WIN32
/* POSIX fixes these constants, so a seed means the same on every system. */
static inline double erand48(unsigned short state[3])
{
    uint64_t number = (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
    number = (number * 0x5DEECE66D + 0xB) & ((1ULL << 48) - 1);
    for (int i = 0; i < 3; i++)
        state[i] = (unsigned short)(number >> 16 * i);
    return (double)number / (double)(1ULL << 48);
}

static inline int rand_r(unsigned *seed)
{
    *seed = *seed * 1664525U + 1013904223U;
    return (int)(*seed >> 16 & RAND_MAX);
}

static inline ssize_t getline(char **line, size_t *capacity, FILE *file)
{
    size_t length = 0;
    for (int byte = 0; byte != '\n' && (byte = getc(file)) != EOF;) {
        if (length + 2 > *capacity) {
            char *grown = (char *)realloc(*line, 2 * length + 2);
            if (!grown)
                return -1;
            *line = grown;
            *capacity = 2 * length + 2;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = '\0';
    }
    return length ? (ssize_t)length : -1;
}
#endif

#endif
