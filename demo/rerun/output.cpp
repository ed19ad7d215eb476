#include "output.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace {

constexpr char32_t replacement = 0xFFFD;
constexpr char32_t escape = 0x1B;
constexpr char32_t picture_of_nul = 0x2400;
/* The first character that takes so many bytes in UTF-8. */
constexpr std::array<char32_t, 5> least_by_length = {0, 0, 0x80, 0x800, 0x10000};

void append_utf8(std::string &text, char32_t character)
{
    static constexpr std::array<unsigned, 4> first_bytes = {0, 0xC0, 0xE0, 0xF0};
    int rest = 0;
    while (rest < 3 && character >= least_by_length[rest + 2])
        rest++;
    text += static_cast<char>(first_bytes[rest] | character >> 6 * rest);
    while (rest-- > 0)
        text += static_cast<char>(0x80 | (character >> 6 * rest & 0x3F));
}

/* Removes the first of some numbers such as "1;31". One that is left out counts as 0. */
int take_number(std::string_view &numbers)
{
    int number = 0;
    std::from_chars(numbers.data(), numbers.data() + numbers.size(), number);
    const std::size_t separator = numbers.find(';');
    numbers = separator == std::string_view::npos ? "" : numbers.substr(separator + 1);
    return number;
}

} // namespace

void output::append(std::string_view bytes)
{
    for (const char byte : bytes)
        decode(static_cast<unsigned char>(byte));
}

std::string output::text() const
{
    std::string all;
    for (std::size_t index = 0; index < size(); index++) {
        for (const cell &each : (*this)[index])
            append_utf8(all, each.character);
        all += '\n';
    }
    return all;
}

void output::decode(unsigned char byte)
{
    const int leading_ones = std::countl_one(byte);
    if (bytes_missing_ > 0 && leading_ones == 1) {
        partial_ = partial_ << 6 | (byte & 0x3F);
        const bool is_surrogate = partial_ >= 0xD800 && partial_ <= 0xDFFF;
        if (--bytes_missing_ == 0)
            take(partial_ < least_ || partial_ > 0x10FFFF || is_surrogate ? replacement : partial_);
        return;
    }
    if (bytes_missing_ > 0)
        take(replacement);
    bytes_missing_ = 0;
    if (leading_ones >= 2 && leading_ones <= 4) {
        bytes_missing_ = leading_ones - 1;
        partial_ = byte & (0x7F >> leading_ones);
        least_ = least_by_length[leading_ones];
    } else {
        take(leading_ones == 0 ? byte : replacement);
    }
}

void output::take(char32_t character)
{
    /* A line break ends any escape sequence, so a broken one cannot hide all that follows. */
    if (character == '\n')
        reading_ = reading::TEXT;

    if (character == escape)
        reading_ = reading::ESCAPE;
    else if (reading_ == reading::TEXT)
        take_text(character);
    else
        take_escaped(character);
}

void output::take_text(char32_t character)
{
    switch (character) {
    case '\n':
        return end_line();
    case '\r':
        column_ = 0;
        return;
    case '\b':
        column_ -= column_ > 0 ? 1 : 0;
        return;
    case '\a':
        return;
    case '\t':
        do
            put(' ');
        while (column_ % 8 != 0);
        return;
    default:
        put(character < ' ' ? picture_of_nul + character : character);
    }
}

/* Colours and erasing the line are obeyed. Other sequences, such as titles, are left out. */
void output::take_escaped(char32_t character)
{
    if (reading_ == reading::ESCAPE) {
        parameters_.clear();
        if (character == '[')
            reading_ = reading::CONTROL_SEQUENCE;
        else if (character == ']')
            reading_ = reading::SYSTEM_COMMAND;
        else if (character >= '0')
            reading_ = reading::TEXT;
    } else if (reading_ == reading::SYSTEM_COMMAND) {
        if (character == '\a')
            reading_ = reading::TEXT;
    } else if (character < '@') {
        if (parameters_.size() < 64)
            parameters_ += static_cast<char>(character);
    } else {
        reading_ = reading::TEXT;
        if (character == 'm')
            select_color();
        else if (character == 'G')
            column_ = 0; /* Progress bars use it for the first column, and seldom for another. */
        else if (character == 'K' && is_line_open_)
            open_line().resize(parameters_ == "2" ? 0 : column_, {' ', plain});
    }
}

void output::select_color()
{
    std::string_view numbers = parameters_;
    do {
        const int code = take_number(numbers);
        if (code == 0 || code == 39)
            color_ = plain;
        else if ((code >= 30 && code <= 37) || (code >= 90 && code <= 97))
            color_ = code % 10;
        else if (code == 38 || code == 48)
            return; /* The numbers that follow describe one of many more colours. */
    } while (!numbers.empty());
}

void output::put(char32_t character)
{
    if (column_ == most_columns)
        end_line();
    line &cells = open_line();
    if (cells.size() <= column_)
        cells.resize(column_ + 1, {' ', plain});
    cells[column_++] = {character, color_};
    widest_ = std::max(widest_, column_);
}

void output::end_line()
{
    open_line();
    is_line_open_ = false;
    column_ = 0;
}

output::line &output::open_line()
{
    if (!is_line_open_ && size() < most_lines)
        lines_.emplace_back();
    else if (!is_line_open_)
        lines_[dropped_++ % most_lines].clear();
    is_line_open_ = true;
    return lines_[(dropped_ + size() - 1) % most_lines];
}
