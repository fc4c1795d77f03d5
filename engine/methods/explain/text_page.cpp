#include "methods/explain/text_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

namespace oddsmith::explain {
namespace {

constexpr std::size_t kBarWidth = 40;

std::string bar(double share) {
  constexpr std::array kEighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto eighths =
      static_cast<std::size_t>(share > 0 ? std::lround(std::min(share, 1.0) * 8 * kBarWidth) : 0);
  std::string drawn;
  for (std::size_t full = 0; full < eighths / 8; ++full) drawn += "█";
  return drawn + kEighths[eighths % 8] + std::string(kBarWidth - (eighths + 7) / 8, ' ');
}

}  // namespace

void TextPage::title(std::string_view text) {
  text_ += (text_.empty() ? "" : "\n") + printable(text) + "\n";
}

void TextPage::line(std::string_view text) {
  std::istringstream lines{std::string(text)};
  for (std::string part; std::getline(lines, part);) text_ += "  " + printable(part) + "\n";
}

void TextPage::table(TextRows rows, std::size_t most) {
  const std::size_t left_out = rows.size() - std::min(rows.size(), most + 1);
  rows.resize(rows.size() - left_out);
  for (std::size_t column = rows[0].size(); column-- > 0;) {
    const auto is_filled = [&](const auto& row) { return !row[column].empty(); };
    if (std::any_of(rows.begin() + 1, rows.end(), is_filled)) continue;
    for (auto& row : rows) row.erase(row.begin() + static_cast<std::ptrdiff_t>(column));
  }
  line(aligned_table(rows));
  if (left_out > 0) line(fmt::format("... and {} more in `--format json`", with_commas(left_out)));
}

void TextPage::bars(std::span<const std::string> labels, std::span<const double> sizes,
                    std::span<const std::string> remarks) {
  std::size_t width = 0;
  double longest = 0;
  for (const std::string& label : labels) width = std::max(width, label.size());
  for (const double size : sizes) longest = std::fmax(longest, size);
  for (std::size_t i = 0; i < labels.size(); ++i) {
    line(fmt::format("{:>{}} {} {}", labels[i], width, bar(sizes[i] / longest), remarks[i]));
  }
}

std::string with_sign(double value, int digits) {
  return (value > 0 ? "+" : "") + readable(value, digits);
}

std::string percent(double chance, int digits) {
  return std::isnan(chance) ? "nan" : readable(100 * chance, digits) + "%";
}

}  // namespace oddsmith::explain
