/* A case: one line of a case file. */
#ifndef CONFORMANCE_CASE_H
#define CONFORMANCE_CASE_H

#include <jansson.h>

#include <frameloop/loop.h>

/* Its pointers are into `json`, which the caller releases whatever the verdict. */
struct test_case {
    json_t *json;
    const char *name;
    const char *expect;
    const json_t *script;
    floop_clamp clamp;
    char problem[256]; /* why it is not CASE_READY */
};

enum case_verdict {
    CASE_READY,
    CASE_HAS_UNKNOWN_OP,
    CASE_MALFORMED
};

/* Parses a line and checks every op in it, so that performing one need not. */
enum case_verdict parse_case(const char *line, size_t length, struct test_case *parsed);

#endif
