#include "rays/tree.hpp"

#include <algorithm>

#include "rays/chunks.hpp"
#include "rays/geometry.hpp"
#include "tessera/rays/caster_layout.h"

namespace tessera::rays {
namespace {

using Lanes = std::array<float, 4>;

constexpr std::size_t mostBins = 16;
// A longer run of items is split by a sample of them.
constexpr std::size_t mostBinned = 16384;
// Branches of at most this share of the items, but no smaller than the second, are left to the threads.
constexpr std::size_t jobsWanted = 48;
constexpr std::size_t smallestJob = 4096;

struct Extent {
  Lanes low{infinity, infinity, infinity, infinity};
  Lanes high{-infinity, -infinity, -infinity, -infinity};

  void include(const Lanes& otherLow, const Lanes& otherHigh) {
    Lanes lower{};
    Lanes higher{};
    for (std::size_t i = 0; i < 4; ++i) lower[i] = std::min(low[i], otherLow[i]);
    for (std::size_t i = 0; i < 4; ++i) higher[i] = std::max(high[i], otherHigh[i]);
    low = lower;
    high = higher;
  }

  // `scale` keeps the products of huge or tiny boxes within the floats.
  [[nodiscard]] float area(float scale) const {
    const float x = (high[0] - low[0]) * scale;
    const float y = (high[1] - low[1]) * scale;
    const float z = (high[2] - low[2]) * scale;
    return x * y + y * z + z * x;
  }
};

Lanes centreOf(const TreeItem& item) {
  Lanes centre{};
  for (std::size_t i = 0; i < 4; ++i) centre[i] = item.low[i] + item.high[i];
  return centre;
}

struct Run {
  std::span<TreeItem> items;
  float area = 0.0F;  // as a share of its node's, roughly
};

struct Split {
  float cost = infinity;
  std::size_t axis = 0;
  std::size_t firstAbove = 0;
  std::array<float, 2> areas{};
};

// Sorts items into equal bins between the least and the greatest of their centres, along each axis.
class Bins {
 public:
  explicit Bins(std::span<const TreeItem> items) : count_(std::clamp<std::size_t>(items.size() / 2, 3, mostBins)) {
    const std::size_t stride = items.size() / mostBinned | 1U;
    Extent whole;
    for (std::size_t i = 0; i < items.size(); i += stride) {
      const Lanes centre = centreOf(items[i]);
      centres_.include(centre, centre);
      whole.include(items[i].low, items[i].high);
    }
    for (std::size_t axis = 0; axis < 4; ++axis) {
      binsPerUnit_[axis] = static_cast<float>(count_) / std::max(centres_.high[axis] - centres_.low[axis], 1e-35F);
      std::fill_n(bins_[axis].begin(), count_, Bin{Extent{}.low, Extent{}.high, 0.0F});
    }
    scale_ = 1.0F / std::max({whole.high[0] - whole.low[0], whole.high[1] - whole.low[1], whole.high[2] - whole.low[2],
                              1e-35F});
    wholeArea_ = whole.area(scale_);
    for (std::size_t i = 0; i < items.size(); i += stride) {
      for (std::size_t axis = 0; axis < 4; ++axis) {
        Bin& bin = bins_[axis][binOf(items[i], axis)];
        Extent grown{bin.low, bin.high};
        grown.include(items[i].low, items[i].high);
        bin = {grown.low, grown.high, bin.items + 1.0F};
      }
    }
  }

  [[nodiscard]] std::size_t binOf(const TreeItem& item, std::size_t axis) const {
    const float place = (item.low[axis] + item.high[axis] - centres_.low[axis]) * binsPerUnit_[axis];
    return static_cast<std::size_t>(static_cast<int>(std::min(static_cast<float>(count_ - 1), std::max(0.0F, place))));
  }

  // Its cost stays infinite if no bins part the items.
  [[nodiscard]] Split best() const {
    Split best;
    for (std::size_t axis = 0; axis < 4; ++axis) {
      std::array<float, mostBins> areasAbove;
      std::array<float, mostBins> itemsAbove;
      Extent side;
      float items = 0.0F;
      for (std::size_t bin = count_ - 1; bin > 0; --bin) {
        side.include(bins_[axis][bin].low, bins_[axis][bin].high);
        areasAbove[bin] = side.area(scale_);
        itemsAbove[bin] = items += bins_[axis][bin].items;
      }
      side = {};
      items = 0.0F;
      for (std::size_t bin = 1; bin < count_; ++bin) {
        side.include(bins_[axis][bin - 1].low, bins_[axis][bin - 1].high);
        items += bins_[axis][bin - 1].items;
        const float area = side.area(scale_);
        const float cost = area * items + areasAbove[bin] * itemsAbove[bin];
        if (items > 0.0F && itemsAbove[bin] > 0.0F && cost < best.cost)
          best = {cost, axis, bin, {area, areasAbove[bin]}};
      }
    }
    for (float& area : best.areas) area /= std::max(wholeArea_, 1e-30F);
    return best;
  }

 private:
  struct Bin {
    Lanes low;
    Lanes high;
    float items;
  };

  std::size_t count_;
  Extent centres_;
  Lanes binsPerUnit_{};
  float scale_ = 1.0F;
  float wholeArea_ = 0.0F;
  std::array<std::array<Bin, mostBins>, 4> bins_;
};

// Leaves one side in `run`, and returns the other.
Run split(Run& run, bool inHalves) {
  const std::span<TreeItem> items = run.items;
  const Bins bins(items);
  Split best = bins.best();
  std::size_t below = items.size() / 2;
  if (inHalves || best.cost == infinity) {
    std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(below), {},
                             [&](const TreeItem& item) { return item.low[best.axis] + item.high[best.axis]; });
    best.areas = {0.9F, 0.9F};
  } else {
    const auto isBelow = [&](const TreeItem& item) { return bins.binOf(item, best.axis) < best.firstAbove; };
    below = items.size() - std::ranges::partition(items, isBelow).size();
  }
  const Run above{items.subspan(below), run.area * best.areas[1]};
  run = {items.first(below), run.area * best.areas[0]};
  return above;
}

struct Branch {
  std::span<TreeItem> items;
  std::uint32_t spot = 0;
  std::uint32_t depth = 1;
};

// Makes `branch.spot` a node. Children of at most `jobSize` items are left in `jobs`.
void grow(std::vector<TreeSpot>& spots, const Branch& branch, std::size_t jobSize, std::vector<Branch>& jobs) {
  std::array<Run, 4> runs{Run{branch.items, 1.0F}};
  std::uint32_t count = 1;
  if (branch.items.size() <= runs.size()) {
    count = static_cast<std::uint32_t>(branch.items.size());
    for (std::uint32_t i = 0; i < count; ++i) runs[i] = {branch.items.subspan(i, 1), branch.items[i].low[3]};
  } else {
    // Where the levels that are left could not hold all the items in one child, each gets a quarter.
    const bool inHalves = branch.items.size() > std::uint64_t{1} << 2 * (hlsl::tesseraDeepestTree - branch.depth);
    const auto urge = [&](const Run& run) {
      return run.items.size() == 1 ? -1.0 : inHalves ? static_cast<double>(run.items.size()) : run.area;
    };
    for (; count < runs.size(); ++count) {
      runs[count] = split(*std::ranges::max_element(std::span(runs).first(count), {}, urge), inHalves);
    }
  }
  // Rays take the children in order, and a large one is the likeliest to stop them.
  for (std::uint32_t i = 0; i + 1 < count; ++i) {
    std::swap(runs[i], *std::ranges::max_element(std::span(runs).subspan(i, count - i), {}, &Run::area));
  }

  const auto first = static_cast<std::uint32_t>(spots.size());
  spots[branch.spot] = {first, count};
  spots.resize(first + count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Branch child{runs[i].items, first + i, branch.depth + 1};
    if (child.items.size() == 1) {
      spots[child.spot] = {child.items[0].id, 0};
    } else if (child.items.size() <= jobSize) {
      jobs.push_back(child);
    } else {
      grow(spots, child, jobSize, jobs);
    }
  }
}

}  // namespace

TreeItem::TreeItem(const Box& box, std::uint32_t index)
    : low{box.low[0], box.low[1], box.low[2], largest(box.high - box.low)},
      high{box.high[0], box.high[1], box.high[2], low[3]},
      id(index) {}

std::vector<TreeSpot> shapeTree(std::span<TreeItem> items, const ParallelFor& threads) {
  std::vector<TreeSpot> spots(1);
  spots.reserve(items.size() * 8 / 5 + 1);
  std::vector<Branch> jobs;
  const bool shared = threads && items.size() > smallestJob;
  grow(spots, {items}, shared ? std::max(items.size() / jobsWanted, smallestJob) : 0, jobs);

  std::vector<std::vector<TreeSpot>> branches(jobs.size());
  forEachJob(threads, jobs.size(), [&](std::size_t job) {
    std::vector<Branch> none;
    branches[job].resize(1);
    grow(branches[job], {jobs[job].items, 0, jobs[job].depth}, 0, none);
  });
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const auto shift = static_cast<std::uint32_t>(spots.size() - 1);
    for (TreeSpot& spot : branches[job]) spot.first += spot.children != 0 ? shift : 0;
    spots[jobs[job].spot] = branches[job].front();
    spots.insert(spots.end(), branches[job].begin() + 1, branches[job].end());
  }
  return spots;
}

}  // namespace tessera::rays
