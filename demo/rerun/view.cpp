#include "view.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <unistd.h>

#include <imgui.h>

namespace {

constexpr ImU32 gray = IM_COL32(135, 145, 160, 255);
constexpr ImU32 red = IM_COL32(250, 115, 110, 255);
constexpr ImU32 green = IM_COL32(70, 215, 150, 255);
constexpr ImU32 yellow = IM_COL32(240, 200, 95, 255);
constexpr ImU32 blue = IM_COL32(110, 170, 250, 255);
constexpr ImU32 magenta = IM_COL32(215, 145, 245, 255);
constexpr ImU32 cyan = IM_COL32(95, 210, 225, 255);
constexpr ImU32 white = IM_COL32(220, 225, 232, 255);
constexpr std::array<ImU32, output::plain + 1> palette = {
    gray, red, green, yellow, blue, magenta, cyan, white, white,
};

ImU32 color_of(phase now)
{
    switch (now) {
    case phase::PASSED:
        return green;
    case phase::FAILED:
        return red;
    case phase::STOPPED:
        return gray;
    default:
        return yellow;
    }
}

void show(ImU32 color, const std::string &text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
}

/* The window shows when a run began, since a counter would need frames while nothing happens. */
std::string describe_start(const run_state &run)
{
    const std::time_t started = std::chrono::system_clock::to_time_t(run.started);
    std::array<char, 16> clock{};
    std::strftime(clock.data(), clock.size(), "%T", std::localtime(&started));
    return "Run " + std::to_string(run.number) + " at " + clock.data() + ": " + run.cause;
}

std::string describe_own_files(const std::set<std::string> &files)
{
    const std::string others = " and " + std::to_string(files.size() - 1) + " more";
    return "The command seems to write " + *files.begin() + (files.size() > 1 ? others : "");
}

request draw_buttons(const run_state &run)
{
    request clicked = request::NONE;
    if (ImGui::Button("Rerun (R)"))
        clicked = request::RERUN;
    ImGui::SameLine();
    ImGui::BeginDisabled(!run.is_going());
    if (ImGui::Button("Stop (S)"))
        clicked = request::STOP;
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Copy (C)"))
        clicked = request::COPY;
    return clicked;
}

/* How far down the keys ask to scroll. */
float scroll_by_keys()
{
    const float line = ImGui::GetTextLineHeight();
    const float page = ImGui::GetWindowHeight() - 3 * line;
    const float all = ImGui::GetScrollMaxY() + page;
    const std::array<std::pair<ImGuiKey, float>, 6> steps = {{
        {ImGuiKey_UpArrow, -line},
        {ImGuiKey_DownArrow, line},
        {ImGuiKey_PageUp, -page},
        {ImGuiKey_PageDown, page},
        {ImGuiKey_Home, -all},
        {ImGuiKey_End, all},
    }};
    for (const auto &[key, step] : steps)
        if (ImGui::IsKeyPressed(ImGui::GetKeyIndex(key)))
            return step;
    return 0;
}

/* Draws the cells that fall inside the window. */
void draw_line(const output::line &cells, ImVec2 at, float cell_width)
{
    const float left = ImGui::GetWindowPos().x - cell_width;
    const float right = ImGui::GetWindowPos().x + ImGui::GetWindowWidth();
    for (const output::cell &cell : cells) {
        const ImWchar glyph = cell.character <= 0xFFFF ? cell.character : 0xFFFD;
        if (at.x > left && at.x < right)
            ImGui::GetFont()->RenderChar(ImGui::GetWindowDrawList(), ImGui::GetFontSize(), at,
                                         palette[cell.color], glyph);
        at.x += cell_width;
    }
}

} // namespace

view::view(const options &chosen) : heading_("Watching " + chosen.folder + "  $")
{
    for (const std::string &word : chosen.command)
        heading_ += word.find(' ') == std::string::npos ? " " + word : " '" + word + "'";

    /* Latin, Greek and Cyrillic; punctuation, arrows and boxes; the replacement character. */
    static constexpr std::array<ImWchar, 7> ranges = {0x20, 0x52F, 0x2000, 0x27BF, 0xFFFD, 0xFFFD};
    ImFontConfig config;
    config.PixelSnapH = true;
    config.OversampleH = 1;
    if (access(RERUN_FONT, R_OK) == 0)
        ImGui::GetIO().Fonts->AddFontFromFileTTF(RERUN_FONT, 17, &config, ranges.data());
    ImGui::GetIO().Fonts->Build(); /* It would otherwise hold up the first frame. */

    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowBorderSize = 0;
    style.WindowPadding = {12, 10};
    style.FramePadding = {10, 5};
    style.ItemSpacing = {8, 7};
    style.FrameRounding = 4;
    style.Colors[ImGuiCol_WindowBg] = ImColor(28, 33, 43);
    style.Colors[ImGuiCol_ChildBg] = ImColor(14, 17, 23);
}

request view::draw(const run_state &run, const watch_state &watch)
{
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("rerun", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);

    request clicked = draw_buttons(run);
    ImGui::SameLine(0, 16);
    show(color_of(run.now), run.summary);
    show(gray, heading_);
    if (run.number > 0)
        show(gray, describe_start(run));
    if (!watch.problem.empty())
        show(red, watch.problem);
    if (!watch.own_files.empty()) {
        if (ImGui::SmallButton("Watch again"))
            clicked = request::FORGET_OWN_FILES;
        ImGui::SameLine();
        show(gray, describe_own_files(watch.own_files));
    }
    if (run.printed.dropped() > 0)
        show(gray, "Earlier lines dropped: " + std::to_string(run.printed.dropped()));
    draw_output(run);

    ImGui::End();
    return clicked;
}

void view::draw_output(const run_state &run)
{
    const output &lines = run.printed;
    const ImVec2 cell = {ImGui::CalcTextSize("m").x, ImGui::GetTextLineHeight()};
    const auto height_of = [&](std::size_t count) { return cell.y * static_cast<float>(count); };
    ImGui::BeginChild("output", {0, 0}, true, ImGuiWindowFlags_HorizontalScrollbar);

    /* It follows the end while it is there. Higher up, it stays with its lines as old ones go. */
    const float wanted = ImGui::GetScrollY() + scroll_by_keys();
    const bool follows = run.number != shown_run_ || wanted >= ImGui::GetScrollMaxY();
    const float gone = follows ? 0 : height_of(lines.dropped() - shown_dropped_);
    ImGui::SetScrollY(follows ? height_of(lines.size() + 1) : std::max(0.0f, wanted - gone));
    shown_run_ = run.number;
    shown_dropped_ = lines.dropped();

    /* ImGui scrolls only in the next frame, so this one makes up for the lines that have gone. */
    const float top = std::max(0.0f, ImGui::GetScrollY() - gone);
    ImVec2 origin = ImGui::GetCursorScreenPos();
    origin.y += ImGui::GetScrollY() - top;
    const auto first = static_cast<std::size_t>(std::max(0.0f, top / cell.y - 1));
    const auto fitting = static_cast<std::size_t>(ImGui::GetWindowHeight() / cell.y) + 3;
    for (std::size_t index = first; index < std::min(first + fitting, lines.size()); index++)
        draw_line(lines[index], {origin.x, origin.y + height_of(index)}, cell.x);
    ImGui::Dummy({cell.x * static_cast<float>(lines.widest()), height_of(lines.size())});
    ImGui::EndChild();
}
