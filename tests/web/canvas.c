/* frameloop-sdl2 on a canvas, with real input. */
#include <frameloop/sdl.h>

#include "page.h"

static SDL_Renderer *renderer;

static floop_sdl *open_canvas(floop *loop, Uint32 flags)
{
    /* A canvas keeps its first kind of context. */
    in_page("Module.canvas.replaceWith(Module.canvas = Module.canvas.cloneNode())");
    assert_int_equal(SDL_Init(SDL_INIT_VIDEO), 0);
    renderer = SDL_CreateRenderer(SDL_CreateWindow("test", 0, 0, 200, 100, 0), -1,
                                  flags | SDL_RENDERER_PRESENTVSYNC);
    assert_non_null(renderer);
    /* Nothing else keeps the loop alive, or wakes it. */
    floop_set_timeout(loop, do_nothing, 1e9, NULL);
    return floop_sdl_attach(loop, &(floop_sdl_options){.renderer = renderer});
}

static void close_canvas(void)
{
    destroy_loop();
    SDL_DestroyRenderer(renderer);
    SDL_Quit();
}

static void note_input(floop *loop, const SDL_Event *event, void *data)
{
    if (event->type == SDL_KEYDOWN)
        note("%s", SDL_GetKeyName(event->key.keysym.sym));
    else
        note("%d,%d", event->button.x, event->button.y);
    floop_stop(loop);
}

TEST(a_key_and_a_click_wake_an_idle_loop)
{
    loop = use_loop(NULL);
    floop_sdl *sdl = open_canvas(loop, 0);
    floop_sdl_listen(sdl, SDL_KEYDOWN, note_input, NULL);
    floop_sdl_listen(sdl, SDL_MOUSEBUTTONDOWN, note_input, NULL);
    in_page("setTimeout(tell, 100, 'press a')");
    assert_ok(floop_run(loop));
    ask_user("click 30 40");
    assert_ok(floop_run(loop));
    assert_log("A 30,40");
    close_canvas();
}

static void draw_red(floop *loop, const floop_frame *frame, void *data)
{
    SDL_SetRenderDrawColor(renderer, 255, 0, 0, 255);
    SDL_RenderClear(renderer);
    /* WebGL's picture lasts only until the browser shows it. So this callback, which comes later in
     * the same frame, sees red only if the present was inside that frame. */
    in_page("afterFrame = () => {"
            "    const copy = new OffscreenCanvas(1, 1).getContext('2d');"
            "    copy.drawImage(Module.canvas, 0, 0);"
            "    red = copy.getImageData(0, 0, 1, 1).data[0];"
            "}; 0");
}

static void assert_presents_inside_the_frame(Uint32 flags)
{
    floop *loop = use_loop(NULL);
    open_canvas(loop, flags);
    assert_ok(floop_run_for(loop, 50));
    floop_request_animation_frame(loop, draw_red, NULL);
    in_page("red = -1, afterFrame = () => red = 0; requestAnimationFrame(() => afterFrame())");
    while (in_page("red") < 0)
        assert_ok(floop_run_for(loop, 10));
    assert_int_equal(in_page("red"), 255);
    close_canvas();
}

TEST(webgl_presents_inside_the_browsers_frame)
{
    assert_presents_inside_the_frame(SDL_RENDERER_ACCELERATED);
}

TEST(the_software_renderer_presents_inside_the_browsers_frame)
{
    assert_presents_inside_the_frame(SDL_RENDERER_SOFTWARE);
}
