#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/text.h"

namespace oddsmith::explain {

/// How many bars a chart has, and how many rows a short and a long table.
inline constexpr std::size_t kBars = 20;
inline constexpr std::size_t kFew = 10;
inline constexpr std::size_t kMany = 40;

/// Text for a terminal, in titled sections. All that goes in is made printable.
class TextPage {
 public:
  void title(std::string_view text);
  void line(std::string_view text);
  /// The first row is the header. Past `most` rows, the rest are only counted. A column with
  /// nothing under its header is left out.
  void table(TextRows rows, std::size_t most);
  /// One bar for each label, the longest filling the width.
  void bars(std::span<const std::string> labels, std::span<const double> sizes,
            std::span<const std::string> remarks);

  void append(const TextPage& other) { text_ += (other.text_.empty() ? "" : "\n") + other.text_; }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

/// "+1.5"
std::string with_sign(double value, int digits);
/// "48.2793%"
std::string percent(double chance, int digits = 6);

}  // namespace oddsmith::explain
