/* How floop-rerun turns a command's bytes into lines. */
#include <csetjmp>
#include <cstdarg>
#include <cstddef>

#include "output.hpp"

extern "C" {
#include <cmocka.h>
}

using namespace std::string_view_literals;

namespace {

/* A pipe may cut the bytes anywhere, so they are tried both whole and one at a time. */
void assert_shows(std::string_view bytes, const char *expected)
{
    output whole;
    output in_pieces;
    whole.append(bytes);
    for (const char &byte : bytes)
        in_pieces.append({&byte, 1});
    assert_string_equal(whole.text().c_str(), expected);
    assert_string_equal(in_pieces.text().c_str(), expected);
}

void lines_need_no_final_break(void ** /*state*/)
{
    assert_shows("", "");
    assert_shows("a\n\nb\n", "a\n\nb\n");
    assert_shows("a\n100%s %n", "a\n100%s %n\n");
}

void the_cursor_moves_as_in_a_terminal(void ** /*state*/)
{
    assert_shows("a\r\nb\r\n", "a\nb\n");
    assert_shows(" 5% done\r90", "90% done\n");
    assert_shows("a long name\rshort\33[K", "short\n");
    assert_shows("old\33[2K\33[1Gx", "x\n");
    assert_shows("\bab\bc\a\td", "ac      d\n");
}

void escapes_are_not_text(void ** /*state*/)
{
    assert_shows("\33[01;31m\33[Kerror\33[m\33(B!", "error!\n");
    assert_shows("\33]0;title\aa\33]8;;link\33\\b\33[?25lc", "abc\n");
    assert_shows("\33]never ended\nnext", "\nnext\n");
}

void colors_last_until_they_are_reset(void ** /*state*/)
{
    output lines;
    lines.append("a\33[1;31mb\n\33[92mc\33[md\33[38;5;34me");
    assert_int_equal(lines[0][0].color, output::plain);
    assert_int_equal(lines[0][1].color, 1);
    assert_int_equal(lines[1][0].color, 2);
    assert_int_equal(lines[1][1].color, output::plain);
    assert_int_equal(lines[1][2].color, output::plain);
}

void any_bytes_become_valid_text(void ** /*state*/)
{
    assert_shows("é→😀", "é→😀\n");
    assert_shows("a\0b"sv, "a␀b\n");
    assert_shows("\xFF.\x80.\xE2\x82.", "�.�.�.\n");
    assert_shows("\xC0\x80.\xED\xA0\x80.\xF7\xBF\xBF\xBF", "�.�.�\n");
}

void a_long_line_goes_on_in_the_next(void ** /*state*/)
{
    const std::string full(output::most_columns, 'x');
    assert_shows(full + "\n", (full + "\n").c_str());
    assert_shows(full + "y", (full + "\ny\n").c_str());
}

void only_the_last_lines_are_kept(void ** /*state*/)
{
    output lines;
    std::string expected;
    const std::size_t dropped = output::most_lines + 7;
    for (std::size_t number = 0; number < dropped + output::most_lines; number++) {
        const std::string line = std::to_string(number) + "\n";
        lines.append(line);
        if (number >= dropped)
            expected += line;
    }
    assert_int_equal(lines.dropped(), dropped);
    assert_true(lines.text() == expected);
}

} // namespace

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(lines_need_no_final_break),
        cmocka_unit_test(the_cursor_moves_as_in_a_terminal),
        cmocka_unit_test(escapes_are_not_text),
        cmocka_unit_test(colors_last_until_they_are_reset),
        cmocka_unit_test(any_bytes_become_valid_text),
        cmocka_unit_test(a_long_line_goes_on_in_the_next),
        cmocka_unit_test(only_the_last_lines_are_kept),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
