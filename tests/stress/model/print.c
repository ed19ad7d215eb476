#include "program.h"

const struct op_form op_forms[OP_KINDS] = {
    [OP_TIMEOUT] = {"%i = set_timeout(%f, %m%w)%r", 6},
    [OP_INTERVAL] = {"%i = set_interval(%f, %m%w)%r", 3},
    [OP_TASK] = {"%i = post_task(%f, %y, %s, delay %m)%r, in one call: %b", 10},
    [OP_IMMEDIATE] = {"%i = set_immediate(%f)%r", 5},
    [OP_FRAME] = {"%i = request_animation_frame(%f)%r", 6},
    [OP_IDLE] = {"%i = request_idle_callback(%f, timeout %m)%r", 5},
    [OP_TICK] = {"next_tick(%f)%r", 3},
    [OP_MICROTASK] = {"queue_microtask(%f)%r", 3},
    [OP_SEND] = {"%i = sender_create(); %x times send(%f)%r; sender_release()", 4},
    [OP_WATCH] = {"%i = watch(a readable descriptor, %f)%r", 2},
    [OP_CANCEL] = {"cancel(%i)", 6},
    [OP_RESTART] = {"restart_timer(%i, %m)", 8},
    [OP_KEEP_ALIVE] = {"keep_alive(%i, %b)", 3},
    [OP_ADVANCE] = {"advance(%m)", 5},
    [OP_FOREIGN] = {"enter(); %f(); leave()", 2},
    [OP_SAVE_OPTIONS] = {"saved = get_task_options()", 3},
    [OP_CALL_AS_TASK] = {"call_as_task(%f, %y, %s), or with the saved options: %b", 3},
    [OP_IDLE_TIME] = {"the time left by current_idle(), if in an idle callback", 2},
    [OP_FRAME_RATE] = {"set_frame_rate(%h)", 1},
    [OP_STOP] = {"stop()", 2},
    [OP_RUN] = {"run()", 1},
    [OP_RUN_FOR] = {"run_for(%m)", 1},
    [OP_DISPATCH] = {"dispatch(%m), with no budget: %b", 1},
    [OP_FRAME_TICK] = {"frame_tick(), if the host has the frame clock", 1},
    [OP_DESTROY] = {"destroy()", 1},
    [OP_LINE] = {"%W = timeline_create()", 1},
    [OP_PAUSE] = {"timeline_pause(%W)", 3},
    [OP_RESUME] = {"timeline_resume(%W)", 5},
    [OP_RATE] = {"timeline_set_rate(%W, %R)", 5},
    [OP_LINE_NOW] = {"timeline_now(%W)", 1},
    [OP_REGISTER] = {"%i = register(%f)%r", 2},
    [OP_INVOKE] = {"invoke(%i), if it was registered", 4},
    [OP_INPUT] = {"%i = register(%f)%r; add_input(%x events for it)", 3},
    [OP_COROUTINE] = {"%i = register_coroutine()", 1},
    [OP_CROWD] = {"bind a crowd of timers and tasks to %s", 3},
    [OP_CHAIN] = {"%P = the end of a long chain of thens on %p", 2},
    [OP_HOARD] = {"release_since(before resolved(a long list, with a pointer%r))", 1},
    [OP_CONTROLLER] = {"%c = controller_create()", 2},
    [OP_SIGNAL_TIMEOUT] = {"%S = signal_timeout(%m%w)", 2},
    [OP_SIGNAL_ANY] = {"%S = signal_any(%l)", 3},
    [OP_TASK_SIGNAL] = {"%S = task_signal_any(%l, %y, following %s)", 4},
    [OP_ABORT] = {"abort(%c), with a reason: %b", 4},
    [OP_SET_PRIORITY] = {"set_priority(%c, %y)", 6},
    [OP_PRIORITY] = {"signal_priority(%s)", 1},
    [OP_ON_PRIORITY] = {"%i = on_priority_change(%s, %f)%r", 4},
    [OP_BIND] = {"bind(%i, %s)", 5},
    [OP_ON_ABORT] = {"%i = on_abort(%s, %f)%r", 4},
    [OP_TARGET] = {"%t = target_create()", 1},
    [OP_LISTEN] = {"%i = listen(%t, %e, %f, %s, once %b)%r", 5},
    [OP_EMIT] = {"dispatch_event(%t, %e, %n)", 5},
    [OP_STOP_EVENT] = {"stop_immediate_propagation(), if in a listener", 1},
    [OP_DEFERRED] = {"%d = promise_create()", 2},
    [OP_RESOLVE] = {"resolve(%d, %v)", 4},
    [OP_REJECT] = {"reject(%d, %n)", 2},
    [OP_RESOLVED] = {"%P = resolved(%v)", 3},
    [OP_THEN] = {"%P = then(%p, %f returning %v, also if rejected: %b)%r", 8},
    [OP_CATCH] = {"%P = catch(%p, %f returning %v)%r", 3},
    [OP_FINALLY] = {"%P = finally(%p, %f returning %v)%r", 3},
    [OP_ALL] = {"%P = all(%L)", 2},
    [OP_ALL_SETTLED] = {"%P = all_settled(%L)", 2},
    [OP_RACE] = {"%P = race(%L)", 2},
    [OP_ANY] = {"%P = any(%L)", 2},
    [OP_ASYNC] = {"%P = async(%f returning %v)%r", 7},
    [OP_RUN_TASK] = {"%P = run_task(%f returning %v, %y, %s, delay %m)%r", 5},
    [OP_SLEEP] = {"%P = sleep(%m%w, %s)", 4},
    [OP_NEXT_FRAME] = {"%P = next_frame(%s)", 3},
    [OP_NEXT_IDLE] = {"%P = next_idle(%m, %s)", 2},
    [OP_NEXT_EVENT] = {"%P = next_event(%t, %e, %s)", 2},
    [OP_YIELD] = {"%P = yield()", 5},
    [OP_DROP] = {"promise_release(%p)", 2},
    [OP_RUN_UNTIL] = {"run_until(%p)", 1},
    [OP_AWAIT] = {"await(%p)", 10},
};

static void print_members(FILE *out, char prefix, unsigned members, int slots)
{
    for (int slot = 0; slot < slots; slot++) {
        if (members & (1U << slot))
            fprintf(out, " %c%d", prefix, slot);
    }
}

static void print_value(FILE *out, const struct op *op)
{
    static const char *const names[VALUE_KINDS] = {
        "number ", "text ", "pointer ", "error ", "follow p", "its input, or ",
    };
    fprintf(out, "%s%d", names[op->value], op->value == VALUE_FOLLOW ? op->source : op->number);
    if (op->value == VALUE_POINTER && op->release != NONE)
        fprintf(out, " released by f%d", op->release);
}

/* Prints `prefix` and `slot`, or `otherwise` if the slot is `special`. */
static void print_slot(FILE *out, const char *prefix, int slot, int special, const char *otherwise)
{
    if (slot == special)
        fputs(otherwise, out);
    else
        fprintf(out, "%s%d", prefix, slot);
}

static void print_operand(FILE *out, const struct op *op, char letter)
{
    static const char *const priorities[] = {"default", "blocking", "visible", "background"};

    switch (letter) {
        /* clang-format off */
    case 'b': fputs(op->flag ? "yes" : "no", out); break;
    case 'c': fprintf(out, "s%d", controller_slot(op)); break;
    case 'd': fprintf(out, "p%d", deferred_slot(op)); break;
    case 'e': fputs(event_type(op), out); break;
    case 'f': fprintf(out, "f%d", op->script); break;
    case 'h': fprintf(out, "a frame each %d ms", capped_frame_ms(op)); break;
    case 'i': print_slot(out, "id", op->id, OWN_ID, "own id"); break;
    case 'l': print_members(out, 's', op->members, SIGNAL_SLOTS); break;
    case 'L': print_members(out, 'p', op->members, PROMISE_SLOTS); break;
    case 'm': fprintf(out, "%d ms", op->ms); break;
    case 'n': fprintf(out, "%d", op->number); break;
    case 'p': fprintf(out, "p%d", op->promise); break;
    case 'P': fprintf(out, "p%d", op->new_promise); break;
    case 'r': print_slot(out, ", on release f", op->release, NONE, ""); break;
    case 'R': fprintf(out, "%g", line_rate(op)); break;
    case 's': print_slot(out, "s", op->signal, NONE, "no signal"); break;
    case 'S': fprintf(out, "s%d", op->new_signal); break;
    case 't': fprintf(out, "t%d", op->target); break;
    case 'w': print_slot(out, " on line", op->line, NONE, ""); break;
    case 'W': fprintf(out, "line%d", line_slot(op)); break;
    case 'x': fprintf(out, "%d", post_count(op)); break;
    case 'y': fputs(priorities[op->priority], out); break;
    default: print_value(out, op); break;
        /* clang-format on */
    }
}

void print_op(FILE *out, const struct op *op)
{
    for (const char *at = op_forms[op->kind].text; *at; at++) {
        if (*at == '%')
            print_operand(out, op, *++at);
        else
            fputc(*at, out);
    }
}

void print_program(FILE *out, const struct program *program)
{
    static const char *const clamps[] = {"always", "nested", "node", "none"};

    fprintf(out, "clamp %s, a frame each %d ms, the first %d callbacks act\n",
            clamps[program->clamp], program->frame_ms, program->fuel);
    fprintf(out, "slots are released %s the loop\n", program->outlives_loop ? "after" : "before");
    if (program->host_has_clock)
        fputs("the host has the frame clock\n", out);
    if (program->report_script != NONE)
        fprintf(out, "the report hook is f%d\n", program->report_script);
    if (program->unruly)
        fputs("every release function and report acts\n", out);
    if (program->failing_request)
        fprintf(out, "allocation %ld fails\n", program->failing_request);
    if (program->limit_value)
        fprintf(out, "limit %d is %d\n", program->limit, program->limit_value);

    for (int index = 0; index < SCRIPTS; index++) {
        const struct script *script = &program->scripts[index];
        if (script->count > 0) {
            print_slot(out, "f", index, MAIN_SCRIPT, "main");
            fputs(":\n", out);
        }
        for (int at = 0; at < script->count; at++) {
            fputs("    ", out);
            print_op(out, &script->ops[at]);
            fputc('\n', out);
        }
    }
}
