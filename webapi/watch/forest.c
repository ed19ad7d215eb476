#include "webapi/watch/forest.h"

#include <errno.h>
#include <stdlib.h>

#include "webapi/io/pool_job.h"

/* A round goes straight to the pool, and is not a pool_job: it has no promise, and must go on after
 * the last id has ended. */
enum {
    TREES_IN_A_ROUND = 64,
    STEPS_IN_A_TURN = 512,
    STEPS_IN_A_ROUND = 4096,
    READING_STEPS = 1 << 18 /* far more than the system queues by default */
};

struct plot {
    /* The loop's thread has these. */
    struct forest *forest;
    struct list link, request;
    tree_answer_fn *fn; /* NULL once it is closed */
    void *data;
    /* A round has these while it runs. */
    struct tree tree;
    bool is_asked, is_closed, is_felled, has_answer;
};

struct forest {
    /* The loop's thread has these. */
    floop *loop;
    struct list plots, requests;
    struct pool_task task;
    bool is_in_round;
    /* A round has these while it runs. */
    struct ground ground;
    bool has_news_left;
    struct plot *answers[TREES_IN_A_ROUND];
    size_t answer_count;
};

/* Does some of one tree's work, and returns how many steps that took. */
static size_t take_turn(struct plot *plot)
{
    struct tree *tree = &plot->tree;
    if (plot->is_closed) {
        plot->is_felled = tree_fell(tree, STEPS_IN_A_TURN);
        if (!plot->is_felled)
            tree_mark_busy(tree);
        return plot->is_felled ? 1 : STEPS_IN_A_TURN;
    }
    size_t steps = 1;
    while (steps < STEPS_IN_A_TURN && !tree->failure && !list_is_empty(&tree->to_visit))
        steps += tree_visit(CONTAINER_OF(tree->to_visit.next, struct node, to_visit));
    if (plot->is_asked)
        steps += tree_report_due(tree, STEPS_IN_A_TURN);
    plot->is_asked = false;
    if (!tree->failure && !list_is_empty(&tree->to_visit))
        tree_mark_busy(tree);
    return steps;
}

static void run_round(struct pool_task *task)
{
    struct forest *forest = CONTAINER_OF(task, struct forest, task);
    struct ground *ground = &forest->ground;
    ground->read_at = ground_now(ground);
    forest->has_news_left = notifier_read(ground->notifier, READING_STEPS);
    size_t steps = 0;
    while (steps < STEPS_IN_A_ROUND && forest->answer_count < TREES_IN_A_ROUND &&
           !list_is_empty(&ground->busy)) {
        struct plot *plot = CONTAINER_OF(list_pop(&ground->busy), struct plot, tree.busy);
        steps += take_turn(plot);
        if (!plot->has_answer)
            forest->answers[forest->answer_count++] = plot;
        plot->has_answer = true;
    }
}

static void pass_answer_on(struct plot *plot)
{
    struct tree *tree = &plot->tree;
    plot->has_answer = false;
    if (plot->is_felled) {
        list_remove(&plot->link);
        free(plot);
    } else if (plot->fn) {
        const struct tree_answer answer = {
            .is_ready = tree->originals == 0 && !tree->failure,
            .has_lost = tree->has_lost,
            .failure = tree->failure,
            .due_time = tree_due_time(tree),
            .reports = &tree->reports,
        };
        tree->has_lost = false;
        plot->fn(plot->data, &answer);
    }
}

/* With no thread for a round, no tree can be watched. */
static void fail_all(struct forest *forest, int error)
{
    LIST_FOR_EACH (link, &forest->plots) {
        struct plot *plot = CONTAINER_OF(link, struct plot, link);
        plot->tree.failure = error;
        if (plot->fn)
            plot->fn(plot->data, &(struct tree_answer){.failure = error,
                                                       .due_time = NEVER,
                                                       .reports = &plot->tree.reports});
    }
}

static void start_round(void *self)
{
    struct forest *forest = self;
    floop *loop = forest->loop;
    if (forest->is_in_round || loop_is_closing(loop))
        return;
    for (int i = 0; i < TREES_IN_A_ROUND && !list_is_empty(&forest->requests); i++) {
        struct plot *plot = CONTAINER_OF(list_pop(&forest->requests), struct plot, request);
        plot->is_asked = true;
        plot->is_closed = !plot->fn;
        tree_mark_busy(&plot->tree);
    }
    forest->ground.read_at = nanos_from_ms(floop_now(loop));
    notifier_listen(forest->ground.notifier, false);
    const int error = pool_start(pool_of(loop), &forest->task, "floop_watch_tree");
    forest->is_in_round = !error;
    if (error)
        fail_all(forest, error);
    else
        clock_hold(loop);
}

static void end_round(struct pool_task *task)
{
    struct forest *forest = CONTAINER_OF(task, struct forest, task);
    forest->is_in_round = false;
    clock_let_go(forest->loop);
    while (forest->answer_count > 0)
        pass_answer_on(forest->answers[--forest->answer_count]);
    if (loop_is_closing(forest->loop) || list_is_empty(&forest->plots))
        return;
    if (forest->has_news_left || !list_is_empty(&forest->requests) ||
        !list_is_empty(&forest->ground.busy))
        start_round(forest);
    else
        notifier_listen(forest->ground.notifier, true);
}

static bool start_forest(floop *loop, void *state)
{
    struct forest *forest = state;
    forest->loop = loop;
    list_init(&forest->plots);
    list_init(&forest->requests);
    list_init(&forest->ground.busy);
    forest->ground.origin = nanos_from_ms(floop_time_origin(loop));
    forest->ground.is_virtual = forest->ground.origin == 0;
    forest->task = (struct pool_task){POOL_READS, run_round, .done = end_round};
    return true;
}

/* The pool waits for a round that has begun. */
static void stop_forest(floop *loop, void *state)
{
    (void)loop;
    struct forest *forest = state;
    if (forest->is_in_round)
        pool_task_cancel(&forest->task);
    if (forest->ground.notifier)
        notifier_detach(forest->ground.notifier);
}

static void free_plot(struct plot *plot)
{
    tree_fell(&plot->tree, SIZE_MAX);
    free(plot);
}

static void free_forest(floop *loop, void *state)
{
    (void)loop;
    struct forest *forest = state;
    for (struct list *link; (link = list_pop(&forest->plots));)
        free_plot(CONTAINER_OF(link, struct plot, link));
    if (forest->ground.notifier)
        notifier_free(forest->ground.notifier);
}

int plot_open(floop *loop, const struct tree_settings *settings, tree_answer_fn *fn, void *data,
              struct plot **opened)
{
    static const struct local_type type = {sizeof(struct forest), start_forest, stop_forest,
                                           free_forest};
    struct forest *forest = pool_of(loop) ? local_get(loop, &type) : NULL;
    if (!forest)
        return -ENOMEM;
    int error = 0;
    if (!forest->ground.notifier)
        error = notifier_open(io_poller(loop), start_round, forest, &forest->ground.notifier);
    if (error)
        return error;
    struct plot *plot = malloc(sizeof *plot);
    if (!plot)
        return -ENOMEM;
    *plot = (struct plot){.forest = forest, .fn = fn, .data = data};
    error = tree_init(&plot->tree, &forest->ground, settings);
    if (error) {
        free_plot(plot);
        return error;
    }
    list_append(&forest->plots, &plot->link);
    list_init(&plot->request);
    plot_ask(plot);
    *opened = plot;
    return 0;
}

void plot_ask(struct plot *plot)
{
    if (list_is_empty(&plot->request))
        list_append(&plot->forest->requests, &plot->request);
    start_round(plot->forest);
}

void plot_close(struct plot *plot)
{
    plot->fn = NULL;
    plot_ask(plot);
}
