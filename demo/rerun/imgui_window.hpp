/* A Dear ImGui window that draws only after input, or when it is asked to. It knows nothing of the
 * rest of this program. */
#ifndef RERUN_IMGUI_WINDOW_HPP
#define RERUN_IMGUI_WINDOW_HPP

#include <deque>
#include <functional>
#include <memory>
#include <stdexcept>

#include <backends/imgui_impl_sdl.h>
#include <backends/imgui_impl_sdlrenderer.h>
#include <frameloop/sdl.hpp>
#include <imgui.h>

class imgui_window {
public:
    /* `build` makes the widgets of one frame. Throws if there is no display. */
    imgui_window(frameloop::loop_ref loop, const char *title, int width, int height,
                 std::function<void()> build)
        : loop_(loop), build_(std::move(build)), window_(open(title, width, height)),
          renderer_(require(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC))),
          sdl_(loop, renderer_)
    {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui_ImplSDL2_InitForSDLRenderer(window_.get());
        ImGui_ImplSDLRenderer_Init(renderer_);
        sdl_.listen(FLOOP_SDL_ANY_EVENT, [this](const SDL_Event &event) {
            input_.push_back(event);
            redraw();
        });
        redraw();
    }

    imgui_window(const imgui_window &) = delete;
    imgui_window &operator=(const imgui_window &) = delete;

    ~imgui_window()
    {
        ImGui_ImplSDLRenderer_Shutdown();
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
    }

    /* Call it as often as you like: the calls between two frames count as one. */
    void redraw()
    {
        frames_left_ = frames_to_settle;
        request_frame();
    }

    const frameloop::sdl_attachment &sdl() const { return sdl_; }

private:
    /* ImGui lays a frame out by the sizes in the one before, and scrolls a frame after that. */
    static constexpr int frames_to_settle = 3;

    struct closer {
        void operator()(SDL_Window *window) const
        {
            if (SDL_Renderer *renderer = SDL_GetRenderer(window))
                SDL_DestroyRenderer(renderer);
            SDL_DestroyWindow(window);
            SDL_Quit();
        }
    };

    template <class T> static T *require(T *made)
    {
        if (!made)
            throw std::runtime_error(std::string("cannot open a window: ") + SDL_GetError());
        return made;
    }

    static SDL_Window *open(const char *title, int width, int height)
    {
        /* SDL's defaults suit a game, and not a tool that stays open all day. */
        SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
        SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
        const int anywhere = SDL_WINDOWPOS_UNDEFINED;
        return require(
            SDL_Init(SDL_INIT_VIDEO) < 0
                ? nullptr
                : SDL_CreateWindow(title, anywhere, anywhere, width, height, SDL_WINDOW_RESIZABLE));
    }

    void request_frame()
    {
        if (!frame_)
            frame_ = loop_.request_animation_frame([this] { draw(); }, "draw");
    }

    void draw()
    {
        frame_.release();
        if (!input_.empty())
            frames_left_ = frames_to_settle;
        if (--frames_left_ > 0)
            request_frame();

        ImGui_ImplSDLRenderer_NewFrame();
        ImGui_ImplSDL2_NewFrame();
        feed_input();
        ImGui::NewFrame();
        build_();
        ImGui::Render();
        SDL_RenderClear(renderer_);
        ImGui_ImplSDLRenderer_RenderDrawData(ImGui::GetDrawData());
    }

    /* ImGui 1.86 looks at the keys and the mouse once a frame, and would miss a quick press. So
     * each frame takes the events up to one press or release, and sees the mouse as it was then. */
    void feed_input()
    {
        for (bool is_full = false; !is_full && !input_.empty(); input_.pop_front()) {
            const SDL_Event &event = input_.front();
            if (event.type == SDL_MOUSEMOTION) {
                mouse_ = point(event.motion.x, event.motion.y);
            } else if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
                mouse_ = point(event.button.x, event.button.y);
                if (event.button.button == SDL_BUTTON_LEFT)
                    is_mouse_down_ = event.type == SDL_MOUSEBUTTONDOWN;
                is_full = true;
            } else {
                if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_LEAVE)
                    mouse_ = {-FLT_MAX, -FLT_MAX};
                ImGui_ImplSDL2_ProcessEvent(&event);
                is_full = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
            }
        }
        ImGui::GetIO().MousePos = mouse_;
        ImGui::GetIO().MouseDown[ImGuiMouseButton_Left] = is_mouse_down_;
    }

    static ImVec2 point(int x, int y) { return {static_cast<float>(x), static_cast<float>(y)}; }

    const frameloop::loop_ref loop_;
    const std::function<void()> build_;
    const std::unique_ptr<SDL_Window, closer> window_;
    SDL_Renderer *const renderer_;
    const frameloop::sdl_attachment sdl_;

    std::deque<SDL_Event> input_;
    ImVec2 mouse_ = {-FLT_MAX, -FLT_MAX};
    bool is_mouse_down_ = false;
    int frames_left_ = 0;
    frameloop::scoped_id frame_;
};

#endif
