#include "scheduler/inspect/json_text.h"

/* The length of the UTF-8 sequence at `text`, or 0 if it is not valid. */
static size_t sequence_length(const unsigned char *text)
{
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80)
        return 1;
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const size_t length = 2U + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    unsigned point = text[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        point = point << 6 | (text[i] & 0x3FU);
    }
    const int is_surrogate = point >= 0xD800 && point <= 0xDFFF;
    return point < least[length] || point > 0x10FFFF || is_surrogate ? 0 : length;
}

void json_write_text(FILE *file, const char *text)
{
    (void)fputc('"', file);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = sequence_length(at);
        if (length == 0)
            (void)fputs("\\ufffd", file);
        else if (*at < ' ' || *at == '"' || *at == '\\')
            (void)fprintf(file, "\\u%04x", *at);
        else
            (void)fwrite(at, 1, length, file);
        at += length ? length : 1;
    }
    (void)fputc('"', file);
}
