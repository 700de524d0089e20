#include <algorithm>
#include <cstdio>
#include <map>
#include <tessera/image_file.hpp>

#include "command/commands.hpp"
#include "command/outputs.hpp"
#include "command/process.hpp"
#include "command/report.hpp"
#include "common/session.hpp"
#include "common/stopwatch.hpp"

namespace tessera::app {
namespace {

// Statistics arrive two frames late, and pools and the occlusion mode follow them.
constexpr std::uint32_t minWarmUpFrames = 5;
constexpr double warmUpMilliseconds = 400.0;
constexpr std::uint32_t minTimedFrames = 11;
constexpr double timedMilliseconds = 1200.0;

double median(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// The largest ratio of a frame's time to the median of those around it. A view that slowly gets dearer scores 1.
double worstSpike(const std::vector<double>& times) {
  constexpr std::ptrdiff_t reach = 5;
  double worst = 1.0;
  for (auto frame = times.begin(); frame != times.end() && times.size() > 1; ++frame) {
    std::vector<double> neighbours(frame - std::min(reach, frame - times.begin()), frame);
    neighbours.insert(neighbours.end(), frame + 1, frame + std::min(reach + 1, times.end() - frame));
    worst = std::max(worst, *frame / median(std::move(neighbours)));
  }
  return worst;
}

struct Timings {
  std::vector<double> wall;
  std::vector<double> cpu;
  std::vector<double> gpu;
  std::map<std::string_view, std::vector<double>> passes;
};

/// Renders frame after frame with the animation running, and never drains the queue between them.
class FrameTimer {
 public:
  FrameTimer(Session& session, const Options& options)
      : session_(&session), startSeconds_(options.seconds), framesPerSecond_(options.framesPerSecond) {}

  /// Goes on until there have been this many frames and this much time has passed.
  Timings run(std::uint32_t frames, double milliseconds) {
    Timings timings;
    const Stopwatch stopwatch;
    while (timings.wall.size() < frames || stopwatch.milliseconds() < milliseconds) renderFrame(timings);
    return timings;
  }

 private:
  void renderFrame(Timings& timings) {
    Stage& stage = session_->stage();
    const Stopwatch stopwatch;
    stage.setTime(startSeconds_ + static_cast<double>(frame_++) / framesPerSecond_);
    const double poseMilliseconds = stopwatch.milliseconds();
    stage.named([&] { session_->renderer().render(stage.scene(), stage.camera(), stage.settings()); });
    timings.wall.push_back(stopwatch.milliseconds());

    const FrameStatistics& finished = session_->renderer().statistics();
    timings.cpu.push_back(poseMilliseconds + finished.cpuMilliseconds);
    timings.gpu.push_back(finished.gpuMilliseconds);
    for (const PassTime& pass : finished.gpuPasses) timings.passes[pass.name].push_back(pass.milliseconds);
  }

  Session* session_;
  double startSeconds_;
  double framesPerSecond_;
  std::uint64_t frame_ = 0;
};

}  // namespace

void runBench(const Options& options) {
  checkOutputs(options);
  Session session(guardingOutputs(options));
  FrameTimer timer(session, options);
  timer.run(1, 0.0);  // uploads the scene and creates the pipelines
  timer.run(minWarmUpFrames, warmUpMilliseconds);
  Timings timings =
      options.benchFrames > 0 ? timer.run(options.benchFrames, 0.0) : timer.run(minTimedFrames, timedMilliseconds);

  FrameReport report{session.device().adapter(), session.stage().settings(), session.renderer().statistics()};
  report.statistics.cpuMilliseconds = median(timings.cpu);
  report.statistics.gpuMilliseconds = median(timings.gpu);
  for (PassTime& pass : report.statistics.gpuPasses) pass.milliseconds = median(timings.passes.at(pass.name));
  report.bench = BenchFigures{.frames = static_cast<std::uint32_t>(timings.wall.size()),
                              .frameMilliseconds = median(timings.wall),
                              .worstSpike = worstSpike(timings.wall),
                              .loadMilliseconds = session.stage().loadMilliseconds(),
                              .peakResidentBytes = peakResidentBytes()};
  session.renderer().finish();
  session.stage().warnOfCost(report.statistics);
  if (!options.statisticsFile.empty()) writeFile(options.statisticsFile, toJson(report));
  std::fputs((options.json ? toJson(report) : toText(report)).c_str(), stdout);
}

}  // namespace tessera::app
