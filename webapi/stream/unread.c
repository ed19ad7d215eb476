#include "webapi/stream/unread.h"

#include <string.h>

#include "webapi/io/growing_bytes.h"
#include "webapi/stream/receive_buffer.h"

enum {
    LONGEST_COPIED_LINE = 4 * RECEIVE_SIZE
};

struct span {
    const char *bytes;
    size_t size;
};

static char *bytes_of(const struct unread *unread)
{
    return (char *)unread->buffer.bytes;
}

char *unread_reserve(struct unread *unread, size_t size)
{
    const size_t held = unread_size(unread);
    if (unread->start > 0) {
        memmove(bytes_of(unread), bytes_of(unread) + unread->start, held);
        unread->start = 0;
        unread->end = held;
    }
    return growing_bytes_reserve(&unread->buffer, held, size) ? bytes_of(unread) + held : NULL;
}

/* The text of the line that takes up the next `size` bytes. */
static struct span text_of_line(const struct unread *unread, size_t size)
{
    static const char byte_order_mark[] = {'\xEF', '\xBB', '\xBF'};
    const size_t mark = sizeof byte_order_mark;
    struct span text = {bytes_of(unread) + unread->start, size};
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
    const char *first = bytes_of(unread) + unread->start;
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
                                  : (struct span){bytes_of(unread) + unread->start, size};
    return result_hold(floop_bytes(piece.bytes, piece.size));
}

static void remove_first(struct unread *unread, size_t size)
{
    unread->start += size;
    unread->searched -= size < unread->searched ? size : unread->searched;
    unread->has_begun = true;
    if (unread->start == unread->end)
        unread_drop(unread);
}

/* The line gets the buffer, and what follows it moves to a new one. */
static floop_result give_buffer_to_line(struct unread *unread, size_t size)
{
    struct unread rest = {.has_begun = true};
    const size_t left = unread_size(unread) - size;
    if (left > 0) {
        char *room = unread_reserve(&rest, left);
        if (!room)
            return result_static_error(FLOOP_ENOMEM, "out of memory for a line");
        memcpy(room, bytes_of(unread) + unread->start + size, left);
        rest.end = left;
    }
    const struct span text = text_of_line(unread, size);
    const size_t offset = (size_t)(text.bytes - bytes_of(unread));
    floop_result line = unread->buffer;
    *unread = rest;
    growing_bytes_cut(&line, offset + text.size);
    line.bytes += offset;
    line.size -= offset;
    return line;
}

floop_result unread_take(struct unread *unread, enum piece_kind kind, size_t size)
{
    if (kind == PIECE_LINE && size > LONGEST_COPIED_LINE && size > unread_size(unread) - size)
        return give_buffer_to_line(unread, size);
    const floop_result piece = unread_copy(unread, kind, size);
    if (!piece.error)
        remove_first(unread, size);
    return piece;
}

void unread_drop(struct unread *unread)
{
    result_release(unread->buffer);
    *unread = (struct unread){.has_begun = unread->has_begun};
}
