#pragma once

#include <cstddef>
#include <cstdint>

namespace oddsmith::script {

// docs/guide/scripts.md lists these limits.

inline constexpr std::size_t kMaxScriptBytes = std::size_t{1} << 20;
/// Brackets or blocks within each other.
inline constexpr std::size_t kMaxNesting = 100;
/// Levels of a syntax tree: each link of `a + b + c` and each `elif` is one.
inline constexpr std::uint32_t kMaxTreeHeight = 300;
/// Calls within calls.
inline constexpr std::size_t kMaxCallDepth = 40;
/// Expressions and statements within each other once calls are inlined, which bounds the stack.
inline constexpr std::size_t kMaxInlinedDepth = 400;
/// Expressions and statements once calls are inlined.
inline constexpr std::size_t kMaxInlinedNodes = 300'000;
/// The same, added up over the passes that infer types.
inline constexpr std::size_t kMaxInferenceWork = 3'000'000;
/// Numbers that one value takes up, with tuples flattened.
inline constexpr std::size_t kMaxValueWidth = 256;
/// Entries that a game returns, and its endings.
inline constexpr std::size_t kMaxEntries = 1000;
/// Lists and tuples within each other.
inline constexpr std::size_t kMaxValueDepth = 16;
/// Steps to find what the top level changes.
inline constexpr std::size_t kMaxChangeWork = 20'000'000;

}  // namespace oddsmith::script
