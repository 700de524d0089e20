// tessera-view, which `tessera view` runs: the loop that waits for events and draws the window.
#include <cstdlib>
#include <glm/common.hpp>

#include "common/terminal.hpp"
#include "viewer/canvas.hpp"
#include "viewer/controls.hpp"
#include "viewer/interface.hpp"
#include "viewer/theme.hpp"
#include "viewer/window.hpp"

namespace tessera::viewer {
namespace {

constexpr int framesToSettle = 3;  // ImGui sizes its windows from the frame before
constexpr int idleMilliseconds = 250;
constexpr int loadingMilliseconds = 100;

class Viewer {
 public:
  explicit Viewer(app::Options options)
      : window_({options.settings.width, options.settings.height}),
        device_(options.device),
        canvas_(device_, window_.native()),
        desk_(device_, fitted(std::move(options))) {}

  void run() {
    while (!controls_.quits()) {
      const bool draws = framesDue_ > 0 && !window_.minimized();
      const bool loading = desk_.document.reading() != nullptr;
      handleEvents(draws ? 0 : loading ? loadingMilliseconds : idleMilliseconds);
      // A pause in which nothing moved is not time to catch up with.
      if (!draws) sinceFrame_.reset();
      if (desk_.document.poll() || notice_ != desk_.notice()) framesDue_ = framesToSettle;
      if (desk_.document.reading() != nullptr) framesDue_ = std::max(framesDue_, 1);
      if (framesDue_ > 0 && !window_.minimized()) drawFrame();
    }
    if (desk_.document.reading() != nullptr) {
      // A read cannot be interrupted, and there is nothing to save.
      std::_Exit(EXIT_SUCCESS);
    }
  }

 private:
  /// The panel gives way where it would leave no room.
  [[nodiscard]] glm::uvec2 pictureSize(bool withPanel) const {
    const glm::uvec2 size = glm::min(window_.size(), maxImageSize);
    const auto panel = static_cast<std::uint32_t>(panelWidth(window_.scale()));
    return {withPanel && size.x > panel + 32 ? size.x - panel : size.x, size.y};
  }

  [[nodiscard]] app::Options fitted(app::Options options) const {
    options.settings.width = pictureSize(true).x;
    options.settings.height = pictureSize(true).y;
    return options;
  }

  void handleEvents(int patienceMilliseconds) {
    for (auto event = window_.nextEvent(patienceMilliseconds); event; event = window_.nextEvent(0)) {
      controls_.handle(*event, window_.pointer());
      framesDue_ = framesToSettle;
      // ImGui sees one state of the buttons and keys in a frame, so each change gets a frame of its own.
      const bool button = event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP;
      const bool key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
      if (button || (key && event->key.repeat == 0)) break;
    }
  }

  void drawFrame() {
    const double seconds = sinceFrame_ ? sinceFrame_->milliseconds() / 1000.0 : 1.0 / 60.0;
    sinceFrame_.emplace();
    --framesDue_;
    if (scale_ != window_.scale()) {
      scale_ = window_.scale();
      applyTheme(scale_);
      canvas_.uploadFont();
    }
    const glm::uvec2 size = pictureSize(desk_.showsPanel);
    desk_.document.options.settings.width = size.x;
    desk_.document.options.settings.height = size.y;
    notice_ = desk_.notice();

    window_.beginFrame();
    drawPanel(desk_);
    if (desk_.document.loaded() != nullptr) {
      const bool flies = controls_.fly(seconds);
      if (desk_.viewport.update(seconds, canvas_.picture(size)) || flies) framesDue_ = framesToSettle;
      window_.setTitle(desk_.document.title() + " - Tessera");
    }
    drawPicture(desk_, canvas_.pictureId());
    drawOverlays(desk_);
    ImGui::Render();
    canvas_.present(*ImGui::GetDrawData());
  }

  Window window_;
  Device device_;
  Canvas canvas_;
  Desk desk_;
  Controls controls_{desk_};
  float scale_ = 0.0F;
  int framesDue_ = framesToSettle;
  std::optional<app::Stopwatch> sinceFrame_;
  std::string notice_;  // as last drawn
};

}  // namespace
}  // namespace tessera::viewer

int main(int argc, char** argv) {
  using namespace tessera;
  return app::runProgram([&] {
    std::vector<std::string> arguments(argv, argv + argc);
    arguments.front() = "view";
    if (const std::optional<app::Options> options = app::parseCommandLine(arguments)) viewer::Viewer(*options).run();
  });
}
