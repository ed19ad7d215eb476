/* A command's output as a terminal would show it, in bounded memory. */
#ifndef RERUN_OUTPUT_HPP
#define RERUN_OUTPUT_HPP

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

class output {
public:
    static constexpr std::size_t most_lines = 10000;  /* Older lines are dropped. */
    static constexpr std::size_t most_columns = 1000; /* A longer line goes on in the next. */
    static constexpr std::uint8_t plain = 8;          /* The colours below it are ANSI's. */

    struct cell {
        char32_t character : 24;
        char32_t color : 8;
    };
    using line = std::vector<cell>;

    /* Takes any bytes. A character or an escape sequence may be split between two calls. */
    void append(std::string_view bytes);

    std::size_t size() const { return lines_.size(); }
    const line &operator[](std::size_t index) const { return lines_[(dropped_ + index) % size()]; }
    std::size_t dropped() const { return dropped_; }
    std::size_t widest() const { return widest_; }

    /* The lines as UTF-8, without their colours. */
    std::string text() const;

private:
    enum class reading {
        TEXT,
        ESCAPE,
        CONTROL_SEQUENCE,
        SYSTEM_COMMAND,
    };

    void decode(unsigned char byte);
    void take(char32_t character);
    void take_text(char32_t character);
    void take_escaped(char32_t character);
    void select_color();
    void put(char32_t character);
    void end_line();
    line &open_line();

    std::vector<line> lines_; /* Once it is full it is a ring, so a flood allocates nothing. */
    std::size_t dropped_ = 0, widest_ = 0, column_ = 0;
    bool is_line_open_ = false;
    std::uint8_t color_ = plain;

    char32_t partial_ = 0, least_ = 0; /* A UTF-8 character so far, and the least it may become. */
    int bytes_missing_ = 0;
    reading reading_ = reading::TEXT;
    std::string parameters_;
};

#endif
