#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <tessera/image_file.hpp>
#include <thread>

#include "command/commands.hpp"
#include "command/darkness.hpp"
#include "command/outputs.hpp"
#include "command/process.hpp"
#include "command/report.hpp"
#include "common/session.hpp"
#include "common/stopwatch.hpp"
#include "common/terminal.hpp"

namespace tessera::app {
namespace {

/// A progress bar on standard error, if that is a terminal and there are several frames.
class Progress {
 public:
  explicit Progress(std::uint64_t total) : total_(total), shown_(total > 1 && standardErrorIsTerminal()) { show(0); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fprintf(stderr, "\r%*s\r", columns, "");
  }

  void show(std::uint64_t done) const {
    if (shown_) std::fprintf(stderr, "\r%-*s", columns, progressBar(done, total_, stopwatch_.milliseconds()).c_str());
  }

 private:
  static constexpr int columns = 72;
  std::uint64_t total_;
  bool shown_;
  Stopwatch stopwatch_;
};

/// Submits a frame and calls `submitted`. Another thread then waits for it, encodes it and writes it.
/// The result is whether it is blank.
std::future<bool> startFrame(Session& session, const std::filesystem::path& file,
                             const std::function<void()>& submitted) {
  const Stage& stage = session.stage();
  const Channels channels = stage.settings().background == Background::transparent ? Channels::rgba : Channels::rgb;
  const auto save = [&](auto pixels, auto write) {
    submitted();
    return std::async(std::launch::async, [=, pixels = std::move(pixels)]() mutable {
      const auto image = pixels.get();
      write(file, image, channels);
      return isBlank(image, channels == Channels::rgba);
    });
  };
  Renderer& renderer = session.renderer();
  if (extensionOf(file) == ".exr") {
    return save(stage.named([&] { return renderer.renderRadiance(stage.scene(), stage.camera(), stage.settings()); }),
                writeExr);
  }
  return save(stage.named([&] { return renderer.renderImage(stage.scene(), stage.camera(), stage.settings()); }),
              writePng);
}

/// Enough for the two frames on the GPU and one on each core, unless the pictures are huge.
std::size_t maxUnwrittenFrames(const Options& options, const RenderSettings& settings) {
  constexpr std::uint64_t budgetBytes = std::uint64_t{2} << 30U;
  const std::uint64_t pixelBytes = extensionOf(options.outputFile) == ".exr" ? 16 : 4;
  const std::uint64_t frameBytes = pixelBytes * settings.width * settings.height;
  return std::clamp<std::uint64_t>(budgetBytes / frameBytes, 1, std::thread::hardware_concurrency() + 2);
}

std::vector<std::uint32_t> framesToRender(const Options& options) {
  const FrameRange range = options.frames.value_or(FrameRange{});
  std::vector<std::uint32_t> frames;
  for (std::uint32_t frame = range.first; frame <= range.last; ++frame) {
    if (!options.skipExisting || !std::filesystem::is_regular_file(frameFile(options, frame))) frames.push_back(frame);
  }
  return frames;
}

struct Rendered {
  std::size_t written = 0;
  bool allBlank = true;
  FrameReport last;
};

/// An interrupt stops new frames. Those already submitted are still written.
Rendered renderFrames(Session& session, const Options& options, const std::vector<std::uint32_t>& frames) {
  Rendered rendered;
  const Progress progress(frames.size());
  std::deque<std::future<bool>> unwritten;
  const auto waitUntilAtMost = [&](std::size_t limit) {
    const auto oldestIsDone = [&] {
      return unwritten.front().wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    };
    while (unwritten.size() > limit || (!unwritten.empty() && oldestIsDone())) {
      rendered.allBlank = unwritten.front().get() && rendered.allBlank;
      unwritten.pop_front();
      progress.show(++rendered.written);
    }
  };

  const std::size_t limit = maxUnwrittenFrames(options, session.stage().settings());
  deferInterrupts();
  for (const std::uint32_t frame : frames) {
    waitUntilAtMost(limit - 1);
    if (interrupted()) break;
    const Stopwatch posing;
    session.stage().setTime(options.frames ? frame / options.framesPerSecond : options.seconds);
    const double poseMilliseconds = posing.milliseconds();
    unwritten.push_back(startFrame(session, frameFile(options, frame), [&] {
      if (frame != frames.back()) return;
      session.renderer().finish();
      rendered.last = {session.device().adapter(), session.stage().settings(), session.renderer().statistics()};
      rendered.last.statistics.cpuMilliseconds += poseMilliseconds;
      // Before the picture, which a run that fails here must leave as it was.
      if (!options.statisticsFile.empty()) writeFile(options.statisticsFile, toJson(rendered.last));
    }));
  }
  waitUntilAtMost(0);
  return rendered;
}

}  // namespace

void runRender(const Options& options) {
  checkOutputs(options);
  const std::vector<std::uint32_t> frames = framesToRender(options);
  if (frames.empty()) {
    std::puts("Nothing to render: every file exists.");
    return;
  }

  Session session(guardingOutputs(options));
  const Rendered rendered = renderFrames(session, options, frames);
  if (rendered.written < frames.size()) {
    throw Error("interrupted after " + std::to_string(rendered.written) + " of " + std::to_string(frames.size()) +
                " frames; --skip-existing resumes");
  }

  session.stage().warnOfCost(rendered.last.statistics);
  if (rendered.allBlank) {
    printMessage(Severity::warning,
                 "the picture is black: " + causeOfDarkness(session.stage().scene(), rendered.last.settings,
                                                            rendered.last.statistics,
                                                            options.settings.exposureEv100.has_value()));
  }
  std::string files = printablePath(frameFile(options, frames.front()));
  if (frames.size() > 1) {
    files +=
        " to " + printablePath(frameFile(options, frames.back())) + ", " + std::to_string(frames.size()) + " frames";
  }
  std::printf("%sWrote       %s\n", toText(rendered.last).c_str(), files.c_str());
}

}  // namespace tessera::app
