#pragma once

#include <utility>

namespace oddsmith {

/// Gives `variable` another value for as long as this lives.
template <typename T>
class Override {
 public:
  Override(T& variable, T value)
      : variable_(variable), saved_(std::exchange(variable, std::move(value))) {}
  ~Override() { variable_ = std::move(saved_); }
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;

 private:
  T& variable_;
  T saved_;
};

}  // namespace oddsmith
