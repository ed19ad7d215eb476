#include "summary.h"

#include <inttypes.h>
#include <stdio.h>

#include <jansson.h>

bool summary_print_table(const struct lanes *lanes, double load_percent)
{
    printf("%" PRIu64 " frames at %.1f Hz, paced by %s; %" PRIu64 " missed; load %g%%\n\n",
           lanes->frames, lanes_hz(lanes), lanes_paced_by(lanes), lanes->missed, load_percent);
    printf("%-22s %9s %9s %9s\n", "lane", "updates", "skipped", "doubled");
    for (const struct lane *lane = lanes->lane; lane < lanes->lane + LANE_COUNT; lane++)
        printf("%-22s %9" PRIu64 " %9" PRIu64 " %9" PRIu64 "\n", lane->title, lane->presented,
               lane->skipped, lane->doubled);
    return fflush(stdout) == 0;
}

bool summary_print_json(const struct lanes *lanes)
{
    json_t *by_key = json_object();
    for (const struct lane *lane = lanes->lane; lane < lanes->lane + LANE_COUNT; lane++)
        json_object_set_new(by_key, lane->key,
                            json_pack("{sIsIsI}", "updates", (json_int_t)lane->presented, "skipped",
                                      (json_int_t)lane->skipped, "doubled",
                                      (json_int_t)lane->doubled));
    json_t *root = json_pack("{sssfsIso}", "paced_by", lanes_paced_by(lanes), "hz", lanes_hz(lanes),
                             "frames", (json_int_t)lanes->frames, "lanes", by_key);
    const bool written = json_dumpf(root, stdout, JSON_REAL_PRECISION(6)) == 0;
    json_decref(root);
    return written && putchar('\n') != EOF && fflush(stdout) == 0;
}
