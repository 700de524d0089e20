#include "viewer/controls.hpp"

#include <imgui.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "common/option_words.hpp"

namespace tessera::viewer {
namespace {

constexpr double orbitRadiansPerHeight = 3.5;
constexpr double zoomPerNotch = 0.87;
constexpr double distancesPerSecond = 0.45;
constexpr double hurry = 4.0;

}  // namespace

void Controls::handle(const SDL_Event& event, const std::optional<glm::vec2>& pointer) {
  if (event.type == SDL_QUIT) {
    quits_ = true;
  } else if (event.type == SDL_DROPFILE) {
    const std::unique_ptr<char, void (*)(void*)> name(event.drop.file, SDL_free);
    desk_.document.open(reinterpret_cast<const char8_t*>(name.get()));
  } else if (event.type == SDL_KEYUP) {
    held_.erase(event.key.keysym.scancode);
  } else if (event.type == SDL_KEYDOWN) {
    if (event.key.repeat == 0 && !ImGui::GetIO().WantTextInput) press(event.key.keysym);
  } else if (desk_.document.loaded() != nullptr) {
    handleMouse(event, pointer);
  }
}

void Controls::press(const SDL_Keysym& key) {
  const bool withControl = (key.mod & KMOD_CTRL) != 0;
  if (withControl && key.sym == SDLK_q) quits_ = true;
  if (desk_.document.loaded() == nullptr || (key.mod & (KMOD_ALT | KMOD_GUI)) != 0) return;
  if (withControl) {
    if (key.sym == SDLK_c) desk_.copyCommand();
    if (key.sym == SDLK_s) desk_.saveScreenshot();
    return;
  }
  // Flying and the digits go by the keys' places, whatever the layout.
  held_.insert(key.scancode);
  pressed_.insert(key.scancode);
  const auto digit = static_cast<std::size_t>(key.scancode - SDL_SCANCODE_1);
  if (digit < app::showWords.size()) desk_.document.options.settings.show = app::showWords[digit].second;
  command(key.sym);
}

void Controls::command(SDL_Keycode key) {
  Document& document = desk_.document;
  const std::size_t cameras = document.stage().cameras().size();
  const std::optional<std::size_t> camera = document.stage().sceneCamera();
  if (key == SDLK_c && cameras != 0) document.selectCamera(camera ? (*camera + 1) % cameras : 0);
  if (key == SDLK_f) document.frameAll();
  if (key == SDLK_h) desk_.showsPanel = !desk_.showsPanel;
  if (key == SDLK_x) desk_.viewport.toggleFrozen();
  if (key == SDLK_SPACE) desk_.viewport.togglePlaying();
  if (key == SDLK_ESCAPE) document.dismissErrors();
}

std::optional<glm::uvec2> Controls::pixelAt(const std::optional<glm::vec2>& pointer) const {
  const RenderSettings& settings = desk_.document.options.settings;
  if (!pointer || pointer->x < 0.0F || pointer->y < 0.0F || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return {};
  const glm::uvec2 pixel = *pointer;
  return pixel.x < settings.width && pixel.y < settings.height ? std::optional(pixel) : std::nullopt;
}

void Controls::handleMouse(const SDL_Event& event, const std::optional<glm::vec2>& pointer) {
  const std::optional<glm::uvec2> pixel = pixelAt(pointer);
  if (event.type == SDL_MOUSEBUTTONDOWN && pixel) {
    const bool left = event.button.button == SDL_BUTTON_LEFT;
    const bool shifted = held_.contains(SDL_SCANCODE_LSHIFT) || held_.contains(SDL_SCANCODE_RSHIFT);
    drag_ = event.button.button == SDL_BUTTON_RIGHT ? Drag::look : left && !shifted ? Drag::orbit : Drag::pan;
    draggedTo_ = *pointer;
    if (left && event.button.clicks == 2) desk_.focusOn(*pixel);
  } else if (event.type == SDL_MOUSEBUTTONUP) {
    drag_ = Drag::none;
  } else if (event.type == SDL_MOUSEMOTION && drag_ != Drag::none && *pointer != draggedTo_) {
    drag(*pointer - draggedTo_);
    draggedTo_ = *pointer;
  } else if (event.type == SDL_MOUSEWHEEL && pixel && event.wheel.preciseY != 0.0F) {
    Pose pose = desk_.document.pose();
    pose.zoom(std::pow(zoomPerNotch, event.wheel.preciseY));
    desk_.document.setPose(pose);
  }
  desk_.viewport.pointer = drag_ == Drag::none ? pixel : std::nullopt;
}

void Controls::drag(const glm::dvec2& pixels) {
  const glm::dvec2 heights = pixels / static_cast<double>(desk_.document.options.settings.height);
  Pose pose = desk_.document.pose();
  if (drag_ == Drag::orbit) pose.orbit(heights * orbitRadiansPerHeight);
  if (drag_ == Drag::look) pose.look(heights * (1.5 * pose.yFovRadians));
  if (drag_ == Drag::pan) pose.pan(heights);
  desk_.document.setPose(pose);
}

bool Controls::fly(double seconds) {
  const std::set<SDL_Scancode> keys = std::exchange(pressed_, {});
  const auto down = [&](SDL_Scancode key) { return held_.contains(key) || keys.contains(key) ? 1.0 : 0.0; };
  const glm::dvec3 direction(down(SDL_SCANCODE_D) - down(SDL_SCANCODE_A), down(SDL_SCANCODE_E) - down(SDL_SCANCODE_Q),
                             down(SDL_SCANCODE_W) - down(SDL_SCANCODE_S));
  if (direction == glm::dvec3(0.0)) return false;
  const bool hurries = down(SDL_SCANCODE_LSHIFT) + down(SDL_SCANCODE_RSHIFT) > 0.0;
  Pose pose = desk_.document.pose();
  // After a slow frame, a short step is easier to steer than a leap.
  pose.fly(glm::normalize(direction) * (distancesPerSecond * std::min(seconds, 0.2) * (hurries ? hurry : 1.0)));
  desk_.document.setPose(pose);
  return true;
}

}  // namespace tessera::viewer
