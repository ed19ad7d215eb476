#include "summary.h"

#include <inttypes.h>
#include <stdio.h>

#include <jansson.h>

bool summary_print_table(const struct state *state)
{
    const struct lanes *lanes = &state->lanes;
    const struct pace *pace = &state->pace;
    const struct settings_names names = settings_name(&state->settings);
    printf("%" PRIu64 " frames at %.1f Hz, paced by %s; %" PRIu64 " missed; load %g%%\n",
           lanes->frames, lanes_hz(lanes),
           pace_clock_name(pace_main_clock(pace), state->settings.cap), pace->missed,
           state->load.percent);
    printf("display %.1f Hz; cap: %s; drawing: %s, up to %.1f ms; prefer: %s\n\n", pace->display_hz,
           names.cap, names.drawing, pace->most_drawing_ms, names.preference);
    printf("%-22s %9s %9s %9s\n", "lane", "updates", "skipped", "doubled");
    for (const struct lane *lane = lanes->lane; lane < lanes->lane + LANE_COUNT; lane++)
        printf("%-22s %9" PRIu64 " %9" PRIu64 " %9" PRIu64 "\n", lane->title, lane->presented,
               lane->skipped, lane->doubled);
    return fflush(stdout) == 0;
}

bool summary_print_json(const struct state *state)
{
    const struct lanes *lanes = &state->lanes;
    const char *paced_by = pace_main_clock(&state->pace) == PACE_TIMER_GRID ? "timer" : "vsync";
    json_t *by_key = json_object();
    for (const struct lane *lane = lanes->lane; lane < lanes->lane + LANE_COUNT; lane++)
        json_object_set_new(by_key, lane->key,
                            json_pack("{sIsIsI}", "updates", (json_int_t)lane->presented, "skipped",
                                      (json_int_t)lane->skipped, "doubled",
                                      (json_int_t)lane->doubled));
    json_t *root = json_pack("{sssfsIso}", "paced_by", paced_by, "hz", lanes_hz(lanes), "frames",
                             (json_int_t)lanes->frames, "lanes", by_key);
    const bool written = json_dumpf(root, stdout, JSON_REAL_PRECISION(6)) == 0;
    json_decref(root);
    return written && putchar('\n') != EOF && fflush(stdout) == 0;
}
