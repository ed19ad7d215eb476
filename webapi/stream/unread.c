#include "webapi/stream/unread.h"

#include <stdlib.h>
#include <string.h>

#include "webapi/stream/receive_buffer.h"

struct span {
    const char *bytes;
    size_t size;
};

char *unread_reserve(struct unread *unread, size_t size)
{
    const size_t held = unread_size(unread);
    if (unread->start > 0) {
        memmove(unread->bytes, unread->bytes + unread->start, held);
        unread->start = 0;
        unread->end = held;
    }
    if (unread->capacity - held < size) {
        const size_t capacity = 2 * held + size;
        char *grown = realloc(unread->bytes, capacity);
        if (!grown)
            return NULL;
        unread->bytes = grown;
        unread->capacity = capacity;
    }
    return unread->bytes + unread->end;
}

/* The text of the line that takes up the next `size` bytes. */
static struct span text_of_line(const struct unread *unread, size_t size)
{
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
    const size_t mark = sizeof byte_order_mark;
    struct span text = {unread->bytes + unread->start, size};
    if (!unread->has_begun && size >= mark && memcmp(text.bytes, byte_order_mark, mark) == 0)
        text = (struct span){text.bytes + mark, size - mark};
    if (text.size > 0 && text.bytes[text.size - 1] == '\n')
        text.size--;
    if (text.size > 0 && text.bytes[text.size - 1] == '\r')
        text.size--;
    return text;
}

ptrdiff_t unread_measure(struct unread *unread, enum piece_kind kind, bool is_last,
                         size_t longest_line)
{
    const size_t held = unread_size(unread);
    if (held == 0 || kind == PIECE_BYTES)
        return held < RECEIVE_SIZE ? (ptrdiff_t)held : RECEIVE_SIZE;
    const char *first = unread->bytes + unread->start;
    const char *line_break = memchr(first + unread->searched, '\n', held - unread->searched);
    unread->searched = line_break ? (size_t)(line_break - first) : held;
    const size_t size = line_break ? unread->searched + 1 : held;
    if (text_of_line(unread, size).size > longest_line)
        return FLOOP_ELIMIT;
    return line_break || is_last ? (ptrdiff_t)size : 0;
}

floop_result unread_copy(const struct unread *unread, enum piece_kind kind, size_t size)
{
    const struct span piece = kind == PIECE_LINE
                                  ? text_of_line(unread, size)
                                  : (struct span){unread->bytes + unread->start, size};
    return result_hold(floop_bytes(piece.bytes, piece.size));
}

void unread_remove(struct unread *unread, size_t size)
{
    unread->start += size;
    unread->searched -= size < unread->searched ? size : unread->searched;
    unread->has_begun = true;
    if (unread->start == unread->end)
        unread_drop(unread);
}

void unread_drop(struct unread *unread)
{
    free(unread->bytes);
    *unread = (struct unread){.has_begun = unread->has_begun};
}
