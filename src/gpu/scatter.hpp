// Uploads records to scattered places of a buffer, with one dispatch.
#pragma once

#include <optional>
#include <span>

#include "gpu/context.hpp"

namespace tessera::gpu {

class Scatter {
 public:
  /// Records the upload, and returns the memory to fill: a record, of whole float4s, for each of `slots`.
  template <class Record>
  std::span<Record> write(Context& context, Resource& buffer, std::span<const std::uint32_t> slots) {
    static_assert(sizeof(Record) % 16 == 0);
    return {reinterpret_cast<Record*>(stage(context, buffer, slots, sizeof(Record))), slots.size()};
  }

 private:
  std::byte* stage(Context& context, Resource& buffer, std::span<const std::uint32_t> slots, std::uint32_t recordBytes);

  std::optional<Kernel> kernel_;
  Resource slots_, records_;
};

}  // namespace tessera::gpu
