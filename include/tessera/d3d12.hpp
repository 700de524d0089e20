// Direct3D 12 itself, the system's or vkd3d's, and a smart pointer for its objects.
#pragma once

#ifndef NOMINMAX
#define NOMINMAX
#endif
#ifndef WIDL_EXPLICIT_AGGREGATE_RETURNS
#define WIDL_EXPLICIT_AGGREGATE_RETURNS
#endif

#ifdef _WIN32
#include <d3d12.h>
#else
// clang-format off
#include <vkd3d_windows.h>
#include <vkd3d_d3d12.h>
// clang-format on
#endif

#include <utility>

#ifndef IID_PPV_ARGS
#define IID_PPV_ARGS(out) __uuidof(*(out)), reinterpret_cast<void**>(out)
#endif

namespace tessera {

/// Holds one reference to a COM object.
template <class Interface>
class Ref {
 public:
  Ref() = default;
  /// Takes a reference of its own.
  explicit Ref(Interface* object) : object_(object) {
    if (object_ != nullptr) object_->AddRef();
  }
  Ref(const Ref& other) : Ref(other.object_) {}
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->Release();
  }

  [[nodiscard]] Interface* get() const { return object_; }
  Interface* operator->() const { return object_; }
  explicit operator bool() const { return object_ != nullptr; }

  /// Lets go, and gives the place for a creation call to fill: `IID_PPV_ARGS(ref.put())`.
  Interface** put() {
    *this = {};
    return &object_;
  }

 private:
  Interface* object_ = nullptr;
};

}  // namespace tessera
