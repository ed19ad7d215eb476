/* What is particular to starting a program on Windows. */
#include <stdlib.h>

#include "child_kit.h"

static const floop_process_options plain;

TEST(batch_file_is_refused_however_it_is_named)
{
    make_file("job.bat", "@echo ran> ran\r\n");
    make_file("task.CMD", "@echo ran> ran\r\n");
    const floop_process_options inside = {.directory = temp_path(""),
                                          .environment = FLOOP_STRINGS("PATH=.")};
    const char *const names[] = {"job", "job.bat", "./job", "./JOB.BAT", "job.bat. .", "task"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_error(outcome_of(loop, FLOOP_STRINGS(names[i], "a&b"), inside), FLOOP_ENOTSUP,
                     "batch file", names[i]);
    assert_int_equal(count_entries(temp_path("")), 2);
}

TEST(batch_file_can_be_run_through_the_shell_with_spaces_in_its_name_and_arguments)
{
    make_file("my job.bat", "@echo [%~1][%~2]\r\n");
    const floop_process_options inside = {.directory = temp_path("")};
    assert_string_equal(
        output_of(loop, FLOOP_STRINGS("cmd", "/c", "call", ".\\my job.bat", "a b", "c"), inside),
        "[a b][c]\r\n");
}

TEST(shell_can_be_asked_for_by_name_even_with_no_path)
{
    const floop_process_options fresh = {.clear_environment = true};
    assert_string_equal(output_of(loop, FLOOP_STRINGS("cmd", "/c", "echo", "hello"), fresh),
                        "hello\r\n");
    assert_string_not_equal(output_of(loop, TOOL("variable", "SystemRoot"), fresh), "unset\n");
}

TEST(names_of_variables_have_no_case_and_values_are_utf8)
{
    set_variable("Mixed", "old");
    set_variable("Gone", "old");
    set_variable("KEPT", "caf\xC3\xA9");
    const floop_process_options options = {
        .environment =
            FLOOP_STRINGS("MIXED=first", "mixed=\xE6\x97\xA5", "gONE", "back", "BACK=1")};
    assert_string_equal(output_of(loop,
                                  TOOL("variable", "Mixed", "variable", "Gone", "variable", "KEPT",
                                       "variable", "Back"),
                                  options),
                        "\xE6\x97\xA5\nunset\ncaf\xC3\xA9\n1\n");
}

TEST(path_may_have_quotes_and_its_empty_entry_is_not_the_directory)
{
    assert_int_equal(
        settle(loop, floop_make_directory(loop, temp_path("\xC3\xA9; x"), NULL, NULL)).error, 0);
    copy_tool("\xC3\xA9; x/inner-tool.exe");
    copy_tool("outer-tool.exe");
    make_file("\xC3\xA9; x/inner-tool", "#!/bin/sh\n");
    const floop_process_options options = {.directory = temp_path(""),
                                           .environment = FLOOP_STRINGS("path=;\"\xC3\xA9; x\";")};
    assert_string_equal(output_of(loop, FLOOP_STRINGS("inner-tool", "say", "a"), options), "a\n");
    assert_string_equal(output_of(loop, FLOOP_STRINGS("INNER-TOOL.EXE", "say", "b"), options),
                        "b\n");
    enter_directory(temp_path(""));
    const floop_result outer = outcome_of(loop, FLOOP_STRINGS("outer-tool"), options);
    leave_directory();
    assert_error(outer, -ENOENT, "no such", "outer-tool");
}

TEST(exit_code_has_all_its_bits_and_is_not_taken_for_a_signal)
{
    const floop_exit *end = exit_of(loop, floop_run_command(loop, TOOL("exit", "137"), NULL));
    assert_true(end->code == 137 && end->signal_number == 0);
    end = exit_of(loop, floop_run_command(loop, TOOL("exit", "-1073741819"), NULL));
    assert_true(!end->ok && (DWORD)end->code == EXCEPTION_ACCESS_VIOLATION &&
                end->signal_number == 0);
}

TEST(child_that_cannot_be_asked_to_end_is_ended_with_no_grace)
{
    floop_child child;
    const floop_process_options options = {.signal = floop_signal_timeout(loop, 10)};
    floop_promise *ended =
        start_until_ready(loop, TOOL("deaf", "say", "ready", "hang"), options, &child);
    assert_ok(floop_run_for(loop, 10));
    assert_result(settle(loop, ended), "!ETIMEDOUT");
    floop_promise_release(ended);
    assert_true(is_childless());
}

static DWORD broken_group;

static BOOL WINAPI note_break(DWORD event, DWORD group)
{
    broken_group = event == CTRL_BREAK_EVENT ? group : 0;
    return TRUE;
}

/* Wine cannot send the event, so here the leader ends when its input does. */
TEST(group_on_our_console_is_sent_control_break_and_has_its_grace)
{
    static const char call[] = "GenerateConsoleCtrlEvent";
    enter_hidden_console(loop);
    any_fn *original = replace_import(CORE_DLL, call, (any_fn *)note_break);
    floop_child child;
    const floop_process_options options = {
        .signal = floop_signal_timeout(loop, 10), .grace_ms = 300, .group = true};
    floop_promise *ended = start_until_ready(
        loop, TOOL("start", "say", "ready", "sleep", "300", "say", "tidy", "hang", "then", "read"),
        options, &child);
    assert_ok(floop_run_for(loop, 10));
    replace_import(CORE_DLL, call, original);
    assert_int_equal(broken_group, child.pid);
    assert_ok(floop_stream_end(loop, child.input));
    assert_string_equal(next_line(loop, child.output), "=tidy");
    assert_result(floop_run_until(ended), "!ETIMEDOUT");
    assert_ms(floop_now(loop), 310);
    floop_promise_release(ended);
    assert_string_equal(next_line(loop, child.output), "=nothing");
}

TEST(program_with_no_streams_can_start_a_child)
{
    const floop_descriptor saved[] = {redirect(0, 0), redirect(1, 0)};
    floop_promise *ended = floop_spawn(loop, TOOL("cat", "say", "lost"), NULL, NULL);
    put_back(0, saved[0]);
    put_back(1, saved[1]);
    assert_true(exit_of(loop, ended)->ok);
}

TEST(text_that_windows_cannot_pass_on_is_named)
{
    static char long_text[40000];
    memset(long_text, 'x', sizeof long_text - 1);
    assert_error(outcome_of(loop, TOOL("say", long_text), plain), -E2BIG, "too long", "tool");
    assert_error(outcome_of(loop, TOOL("say", "\xFF"), plain), -EILSEQ, "not UTF-8", "tool");
}
