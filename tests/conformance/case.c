#include "case.h"

#include <stdarg.h>
#include <string.h>

#include "ops.h"

static bool is_string(const json_t *value)
{
    return json_is_string(value);
}

static bool is_number(const json_t *value)
{
    return json_is_number(value);
}

static bool is_boolean(const json_t *value)
{
    return json_is_boolean(value);
}

static bool is_list(const json_t *value)
{
    return json_is_array(value);
}

static bool is_value(const json_t *value)
{
    return json_is_number(value) || json_is_string(value);
}

static bool is_priority(const json_t *value)
{
    return priority_named(json_string_value(value)) != FLOOP_PRIORITY_DEFAULT;
}

static bool is_names(const json_t *value)
{
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!is_string(json_array_get(value, i)))
            return false;
    return json_is_array(value) && json_array_size(value) <= MAX_COMBINED;
}

static const struct field {
    const char *name;
    bool (*accepts)(const json_t *value);
    const char *must_be;
} fields[] = {
    {"id", is_string, "a string"},
    {"as", is_string, "a string"},
    {"target", is_string, "a string"},
    {"promise", is_string, "a string"},
    {"signal", is_string, "a string"},
    {"type", is_string, "a string"},
    {"ms", is_number, "a number"},
    {"times", is_number, "a number"},
    {"throw", is_number, "a number"},
    {"value", is_value, "a number or a promise's name"},
    {"return", is_value, "a number or a promise's name"},
    {"once", is_boolean, "true or false"},
    {"stop", is_boolean, "true or false"},
    {"priority", is_priority, "user-blocking, user-visible or background"},
    {"of", is_names, "a list of at most 256 names"},
    {"do", is_list, "a list of ops"},
    {0},
};

FLOOP_PRINTF(3, 4)
static enum case_verdict refuse(struct test_case *parsed, enum case_verdict verdict,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parsed->problem, sizeof parsed->problem, format, arguments);
    va_end(arguments);
    return verdict;
}

static enum case_verdict check_op(struct test_case *parsed, const json_t *op)
{
    const char *name = text_of(op, "op");
    if (!name)
        return refuse(parsed, CASE_MALFORMED, "an op must be an object with a string \"op\"");
    const struct op_type *type = find_op_type(op);
    if (!type)
        return refuse(parsed, CASE_HAS_UNKNOWN_OP, "unknown op \"%s\"", name);

    for (const char *const *field = type->required; *field; field++)
        if (!json_object_get(op, *field))
            return refuse(parsed, CASE_MALFORMED, "op \"%s\" lacks \"%s\"", name, *field);
    for (const struct field *field = fields; field->name; field++) {
        const json_t *value = json_object_get(op, field->name);
        if (value && !field->accepts(value))
            return refuse(parsed, CASE_MALFORMED, "\"%s\" of op \"%s\" must be %s", field->name,
                          name, field->must_be);
    }
    return CASE_READY;
}

static enum case_verdict check_script(struct test_case *parsed, const json_t *ops)
{
    enum case_verdict verdict = CASE_READY;
    for (size_t i = 0; verdict == CASE_READY && i < json_array_size(ops); i++) {
        const json_t *op = json_array_get(ops, i);
        verdict = check_op(parsed, op);
        if (verdict == CASE_READY)
            verdict = check_script(parsed, json_object_get(op, "do"));
    }
    return verdict;
}

static bool parse_clamp(const char *name, floop_clamp *clamp)
{
    static const char *const names[] = {
        [FLOOP_CLAMP_ALWAYS] = "always",
        [FLOOP_CLAMP_NESTED] = "nested",
        [FLOOP_CLAMP_NODE] = "node",
        [FLOOP_CLAMP_NONE] = "none",
    };
    for (*clamp = FLOOP_CLAMP_ALWAYS; *clamp <= FLOOP_CLAMP_NONE; ++*clamp)
        if (strcmp(name, names[*clamp]) == 0)
            return true;
    return false;
}

enum case_verdict parse_case(const char *line, size_t length, struct test_case *parsed)
{
    json_error_t error;
    *parsed = (struct test_case){.json = json_loadb(line, length, JSON_REJECT_DUPLICATES, &error)};
    if (!parsed->json)
        return refuse(parsed, CASE_MALFORMED, "bad JSON at byte %d: %s", error.position,
                      error.text);

    const char *clamp = "always";
    json_t *script = NULL;
    if (json_unpack_ex(parsed->json, &error, 0, "{s:s, s:s, s:o, s?s}", "name", &parsed->name,
                       "expect", &parsed->expect, "script", &script, "clamp", &clamp) != 0)
        return refuse(parsed, CASE_MALFORMED,
                      "a case has the strings \"name\" and \"expect\", and a \"script\": %s",
                      error.text);
    if (!parse_clamp(clamp, &parsed->clamp))
        return refuse(parsed, CASE_MALFORMED,
                      "\"clamp\" must be always, nested, node or none, not \"%s\"", clamp);
    if (!json_is_array(script))
        return refuse(parsed, CASE_MALFORMED, "\"script\" must be a list of ops");
    parsed->script = script;
    return check_script(parsed, script);
}
