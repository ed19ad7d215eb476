/* floop-conformance as its user meets it: what it prints and how it exits. */
#include <stdio.h>
#include <stdlib.h>

#include "support.h"

static char output[8192];

/* In a cross build Meson names the emulator, quoted for a shell. Wine starts our children itself.
 */
static floop_promise *start_runner(floop *loop, const char *first, const char *second)
{
    const floop_process_options options = {.errors = FLOOP_STDIO_MERGE};
#ifndef _WIN32
    if (getenv("MESON_EXE_WRAPPER")) {
        static const char script[] = "eval \"exec $MESON_EXE_WRAPPER\" '\"$@\"'";
        return floop_run_command(
            loop, FLOOP_STRINGS("sh", "-c", script, "sh", RUNNER, first, second), &options);
    }
#endif
    return floop_run_command(loop, FLOOP_STRINGS(RUNNER, first, second), &options);
}

/* Keeps what it prints in `output`, with "\n" for the line breaks of any system. */
static int run_with(floop *loop, const char *first, const char *second)
{
    const floop_result result = floop_run_until(start_runner(loop, first, second));
    assert_string_equal(result.error ? result.message : "", "");
    const floop_exit *end = result.pointer;
    assert_int_equal(end->signal_number, 0);
    size_t size = 0;
    for (const char *next = end->output; *next && size < sizeof output - 1; next++) {
        if (*next != '\r')
            output[size++] = *next;
    }
    output[size] = '\0';
    return end->code;
}

/* Single quotes in `text` stand for double ones. */
static int run_cases(floop *loop, const char *text)
{
    const char *path = temp_path("cases.jsonl");
    FILE *file = open_plain_file(path, "w");
    assert_non_null(file);
    for (; *text; text++)
        fputc(*text == '\'' ? '"' : *text, file);
    fclose(file);
    return run_with(loop, path, NULL);
}

#define CASE(script, expect) "{'name':'case','script':[" script "],'expect':'" expect "'}\n"
#define TWO_OPS "{'op':'timeout','id':'t'},{'op':'microtask','id':'m'}"

TEST(wrong_order_is_shown_beside_the_expected_one)
{
    assert_int_equal(run_cases(loop, CASE(TWO_OPS, "m t") "\n" CASE(TWO_OPS, "t m")), 1);
    assert_contains(output, "cases.jsonl:3)\n  expected: t m\n  actual:   m t\n");
    assert_contains(output, "\n1 passed, 1 failed, 0 skipped\n");
}

TEST(case_with_an_unknown_op_is_skipped_and_counted)
{
    assert_int_equal(run_cases(loop, CASE("{'op':'tick','id':'t','do':[{'op':'teleport'}]}", "t")),
                     0);
    assert_contains(output, "unknown op \"teleport\"\n0 passed, 0 failed, 1 skipped\n");
}

TEST(malformed_line_is_named_and_the_rest_still_run)
{
    const char *const lines[][2] = {
        {"{'name':\n", "bad JSON"},
        {"{'name':'case','script':[]}\n", "expect"},
        {"{'name':'case','script':7,'expect':''}\n", "\"script\" must be"},
        {"{'name':'case','script':[],'expect':'','clamp':'tight'}\n", "tight"},
        {CASE("7", ""), "must be an object"},
        {CASE("{'op':'tick'}", ""), "op \"tick\" lacks \"id\""},
        {CASE("{'op':'busy','ms':'long'}", ""), "must be a number"},
        {CASE("{'op':'task','id':'t','priority':'top'}", ""), "must be user-blocking"},
        {CASE("{'op':'all','of':[1],'as':'p4'}", ""), "names"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        char text[512];
        snprintf(text, sizeof text, "%s%s", lines[i][0], CASE(TWO_OPS, "m t"));
        assert_int_equal(run_cases(loop, text), 2);
        assert_contains(output, "cases.jsonl:1: ");
        assert_contains(output, lines[i][1]);
        assert_contains(output, "1 passed, 1 failed, 0 skipped");
    }
}

TEST(script_that_cannot_be_performed_fails_with_the_reason)
{
    const char *const lines[][2] = {
        {CASE("{'op':'then','id':'t','promise':'p9','as':'p4'}", ""), "\"p9\" before it exists"},
        {CASE("{'op':'await','id':'a','promise':'p0'}", ""), "async op"},
        {CASE("{'op':'busy','ms':-1}", ""), "floop_advance"},
        {CASE("{'op':'interval','id':'i','ms':5}", "i"), "has not ended"},
        {CASE("{'op':'listen','id':'l','type':'a','do':[{'op':'dispatch','type':'a'}]},"
              "{'op':'dispatch','type':'a'}",
              "l"),
         "calls itself"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_int_equal(run_cases(loop, lines[i][0]), 1);
        assert_contains(output, lines[i][1]);
    }
}

TEST(missing_or_empty_file_is_an_error)
{
    assert_int_equal(run_with(loop, temp_path("absent.jsonl"), NULL), 2);
    assert_contains(output, "absent.jsonl: No such file");
    assert_int_equal(run_with(loop, temp_path(""), NULL), 2);
#ifdef _WIN32 /* Its C library has no better words for opening a directory. */
    assert_contains(output, "Permission denied");
#else
    assert_contains(output, "Is a directory");
#endif
    assert_int_equal(run_cases(loop, ""), 2);
    assert_contains(output, "has no cases");
}

TEST(bad_option_is_refused_and_help_is_given)
{
    assert_int_equal(run_with(loop, "--fast", "cases.jsonl"), 2);
    assert_contains(output, "fast");
    assert_int_equal(run_with(loop, "--dispatch=soon", "cases.jsonl"), 2);
    assert_contains(output, "soon");
    assert_int_equal(run_with(loop, NULL, NULL), 2);
    assert_contains(output, "Usage:");
    assert_int_equal(run_with(loop, "--help", NULL), 0);
    assert_contains(output, "Usage:");
}
