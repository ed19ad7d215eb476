/* The one piece of JSON that the core needs, which links no JSON library. */
#ifndef SCHEDULER_INSPECT_JSON_TEXT_H
#define SCHEDULER_INSPECT_JSON_TEXT_H

#include <stdio.h>

/* Writes `text` as a JSON string. Each byte that is not part of valid UTF-8 becomes U+FFFD. */
void json_write_text(FILE *file, const char *text);

#endif
