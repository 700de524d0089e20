// The container behind a Scene: items in stable slots, handles that notice when they are stale,
// and a journal that lets any number of readers catch up at a cost that follows the change.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tessera/error.hpp>
#include <utility>
#include <vector>

namespace tessera {

/// Names one item of a Table. A default handle names nothing.
template <class Item>
struct Handle {
  std::uint32_t slot = 0;
  std::uint32_t generation = 0;  ///< Odd while the item lives.
  std::uint32_t table = 0;       ///< Table::identity()

  explicit operator bool() const { return generation != 0; }
  friend bool operator==(Handle, Handle) = default;
};

/// How far one reader has followed one table. A default cursor has seen nothing.
struct ChangeCursor {
  std::uint64_t table = 0;
  std::uint64_t revision = 0;
};

struct Changes {
  bool everything = false;               ///< The reader must read every slot afresh.
  std::span<const std::uint32_t> slots;  ///< Otherwise: those added, edited or removed, with repeats.

  [[nodiscard]] bool any() const { return everything || !slots.empty(); }
};

/// A number that no other table of this process has.
std::uint64_t newTableIdentity();

template <class Item>
class Table {
 public:
  Table() = default;
  /// Readers follow the items. What is moved from is a new, empty table.
  Table(Table&& other) noexcept { swap(other); }
  Table& operator=(Table&& other) noexcept {
    Table(std::move(other)).swap(*this);
    return *this;
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() = default;

  /// The number of living items.
  [[nodiscard]] std::size_t size() const { return items_.size() - freeSlots_.size(); }
  /// One more than the highest slot ever used.
  [[nodiscard]] std::uint32_t slotCount() const { return static_cast<std::uint32_t>(items_.size()); }
  [[nodiscard]] bool alive(std::uint32_t slot) const { return (generations_[slot] & 1U) != 0; }
  [[nodiscard]] Handle<Item> handle(std::uint32_t slot) const { return {slot, generations_[slot], identity()}; }
  /// What its handles carry, so that no other table takes them. It moves with the items.
  [[nodiscard]] std::uint32_t identity() const { return static_cast<std::uint32_t>(identity_); }
  [[nodiscard]] bool contains(Handle<Item> handle) const {
    return handle.table == identity() && handle.slot < generations_.size() &&
           generations_[handle.slot] == handle.generation && alive(handle.slot);
  }

  /// Unchecked. A slot that is not alive holds a default item.
  const Item& operator[](std::uint32_t slot) const { return items_[slot]; }
  /// Throws Error for a handle that is empty, stale or another table's.
  const Item& operator[](Handle<Item> handle) const { return items_[checked(handle)]; }

  /// What changed since `cursor`, which moves to the present. Valid until the next change.
  Changes changesSince(ChangeCursor& cursor) const {
    const ChangeCursor seen = std::exchange(cursor, {identity_, forgotten_ + journal_.size()});
    if (seen.table != identity_ || seen.revision < forgotten_) return {.everything = true, .slots = {}};
    return {.everything = false, .slots = std::span(journal_).subspan(seen.revision - forgotten_)};
  }

  /// Calls `visit(slot)` for each slot that `changes` covers, dead ones included.
  template <class Visit>
  void forEach(const Changes& changes, Visit visit) const {
    if (changes.everything) {
      for (std::uint32_t slot = 0; slot < slotCount(); ++slot) visit(slot);
    }
    for (const std::uint32_t slot : changes.slots) visit(slot);
  }

  void reserve(std::size_t count) {
    items_.reserve(count);
    generations_.reserve(count);
  }

  Handle<Item> add(Item item) {
    if (freeSlots_.empty()) {
      generations_.resize(items_.size() + 1);
      items_.resize(generations_.size());
      freeSlots_.push_back(slotCount() - 1);
    }
    const std::uint32_t slot = freeSlots_.back();
    record(slot);
    freeSlots_.pop_back();
    items_[slot] = std::move(item);
    return {slot, ++generations_[slot], identity()};
  }

  Item& edit(Handle<Item> handle) {
    record(checked(handle));
    return items_[handle.slot];
  }

  void remove(Handle<Item> handle) {
    Item& item = edit(handle);
    freeSlots_.push_back(handle.slot);
    item = Item{};
    ++generations_[handle.slot];
  }

 private:
  void swap(Table& other) noexcept {
    std::swap(items_, other.items_);
    std::swap(generations_, other.generations_);
    std::swap(freeSlots_, other.freeSlots_);
    std::swap(journal_, other.journal_);
    std::swap(journalLimit_, other.journalLimit_);
    std::swap(forgotten_, other.forgotten_);
    std::swap(identity_, other.identity_);
  }

  [[nodiscard]] std::uint32_t checked(Handle<Item> handle) const {
    if (!contains(handle))
      throw Error("the handle is empty or another scene's, or what it named has been removed", ErrorKind::misuse);
    return handle.slot;
  }

  void record(std::uint32_t slot) {
    if (journal_.size() >= journalLimit_) trimJournal();
    journal_.push_back(slot);
  }

  // A reader that is further behind than the table is long does better to read everything.
  void trimJournal() {
    const std::size_t worthKeeping = items_.size() + 1024;
    const std::size_t dropped = journal_.size() - std::min(journal_.size(), worthKeeping);
    journal_.erase(journal_.begin(), journal_.begin() + static_cast<std::ptrdiff_t>(dropped));
    forgotten_ += dropped;
    journalLimit_ = 4 * worthKeeping;
  }

  std::vector<Item> items_;
  std::vector<std::uint32_t> generations_;
  std::vector<std::uint32_t> freeSlots_;
  std::vector<std::uint32_t> journal_;
  std::size_t journalLimit_ = 0;
  std::uint64_t forgotten_ = 0;  // the revision of journal_[0]
  std::uint64_t identity_ = newTableIdentity();
};

}  // namespace tessera
