#pragma once

#include <cstdint>
#include <memory>

#include <stdexcept>
#include <string>
#include <string_view>

namespace oddsmith::native {

/// This machine gives no native code: it lacks LLVM, or lets no memory become executable.
class NoNativeCode : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The widest instructions that the code may use.
enum class VectorUnit : std::uint8_t { kNone, kAvx2, kAvx512 };

/// As `--simd` and the processor have it.
VectorUnit vector_unit_in_use();

/// How hard LLVM tries.
enum class Optimization : std::uint8_t { kLeast, kUsual };

/// One function, compiled from the text of LLVM's intermediate representation (IR) and loaded.
/// The first one loads LLVM itself, so a job that compiles nothing never pays for that. The
/// environment variable ODDSMITH_LLVM names another LLVM library than that of the build.
class MachineCode {
 public:
  /// `ir` defines the function `@play`. Throws NoNativeCode.
  MachineCode(std::string_view ir, VectorUnit unit, Optimization level = Optimization::kUsual);

  template <typename Function>
  Function* entry() const {
    return reinterpret_cast<Function*>(address_);  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  std::shared_ptr<void> jit_;  ///< Owns the executable memory.
  std::uintptr_t address_ = 0;
};

}  // namespace oddsmith::native
