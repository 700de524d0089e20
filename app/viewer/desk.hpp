// What the keys, the mouse, the panel and the overlays all work on.
#pragma once

#include <string>

#include "viewer/viewport.hpp"

namespace tessera::viewer {

class Desk {
 public:
  Desk(const Device& source, const app::Options& options)
      : adapterName(source.adapter().name), sampleCounts(source.sampleCounts()), document(source, options) {}

  /// Each tells how it went in a notice.
  void saveScreenshot();
  void copyCommand();
  void focusOn(const glm::uvec2& pixel);

  /// Empty once it has been shown long enough.
  [[nodiscard]] std::string notice() const;

  const std::string adapterName;
  const std::vector<std::uint32_t> sampleCounts;
  Document document;
  Viewport viewport{document};
  bool showsPanel = true;

 private:
  template <class Action>
  void report(Action action);

  std::string notice_;
  app::Stopwatch sinceNotice_;
};

}  // namespace tessera::viewer
