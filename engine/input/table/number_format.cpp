#include "input/table/number_format.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "input/table/folding.h"
#include "input/table/numeral.h"

namespace oddsmith::table {
namespace {

using As = Shown::As;

constexpr std::size_t kNumberSections = 3;
constexpr std::string_view kPlaceholders = "0#?";

struct UnitSign {
  std::string_view sign;
  std::string_view unit;
};
constexpr auto kUnitSigns = std::to_array<UnitSign>({{"%", "%"},
                                                     {"百分之", "%"},
                                                     {"‰", "‰"},
                                                     {"千分之", "‰"},
                                                     {"‱", "‱"},
                                                     {"万分之", "‱"},
                                                     {"萬分之", "‱"}});

/// One section of a code, sorted into what has a meaning and what is only printed.
struct SectionText {
  std::string symbols;  ///< With `!` for a point that is only printed.
  std::string before;   ///< What is printed before the first digit.
  std::string after;
  std::string condition;

  void print(std::string_view text) {
    const bool has_digit = symbols.find_first_of(kPlaceholders) != std::string::npos;
    (has_digit ? after : before) += text;
    if (has_digit && text == ".") symbols += '!';
  }
};

SectionText take_section_text(std::string_view& code) {
  SectionText section;
  while (!code.empty()) {
    const char c = code[0];
    std::size_t length = 1;
    if (c == ';') return code.remove_prefix(1), section;
    if (c == '"' || c == '[') {
      const std::string_view inside = code.substr(1, code.find(c == '"' ? '"' : ']', 1) - 1);
      if (c == '"' || inside.starts_with('$')) section.print(inside);
      if (c == '[' && inside.find_first_of("<=>") == 0) section.condition = inside;
      length = inside.size() + 2;
    } else if (c == '\\' || c == '_' || c == '*') {
      if (c == '\\') section.print(code.substr(1, 1));
      length = 2;
    } else if (!is_ascii(code.substr(0, 1))) {
      section.print(code.substr(0, 1));
    } else {
      section.symbols += c;
    }
    code.remove_prefix(std::min(length, code.size()));
  }
  return section;
}

/// Each comma after the last digit divides by 1,000, and `0"."00` shows 525 as 5.25.
int places_moved(std::string_view symbols) {
  const std::size_t last = symbols.find_last_of(kPlaceholders);
  if (last == std::string_view::npos) return 0;
  const auto commas = std::ranges::count(symbols.substr(last), ',');
  const std::size_t point = symbols.find('!');
  return static_cast<int>(3 * commas + (point < last ? last - point : 0));
}

Shown shown_by(const SectionText& section) {
  const std::string symbols = folded(section.symbols);
  if (symbols.find('%') != std::string::npos) return {As::kPercent};
  const std::string printed = narrowed(section.before + section.after);
  for (const auto& [sign, unit] : kUnitSigns) {
    if (printed.find(sign) == std::string::npos) continue;
    return {.as = As::kWithUnit, .after = unit, .places = places_moved(symbols)};
  }
  if (is_among(folded(section.before), "|1/|1 /|1 in|~1/|")) return {As::kWithUnit, "1/"};
  const bool date = symbols.find_first_of("ymdhs") != std::string::npos && symbols != "standard";
  return {date ? As::kDate : As::kPlain};
}

}  // namespace

NumberFormat::NumberFormat(unsigned builtin_id) : sections_(1) {
  const auto in = [&](unsigned low, unsigned high) {
    return builtin_id >= low && builtin_id <= high;
  };
  As& as = sections_[0].shown.as;
  if (in(9, 10) || in(67, 68)) as = As::kPercent;
  if (in(14, 22) || in(27, 36) || in(45, 47) || in(50, 58) || in(71, 81)) as = As::kDate;
}

NumberFormat::NumberFormat(std::string_view code) {
  do {
    sections_.push_back(take_section(code));
  } while (!code.empty() && sections_.size() < kNumberSections);
  if (sections_.size() > 1 && sections_[0].comparison.empty()) {
    sections_[0].comparison = sections_.size() == 2 ? ">=" : ">";
  }
  if (sections_.size() > 2 && sections_[1].comparison.empty()) sections_[1].comparison = "<";
}

NumberFormat::Section NumberFormat::take_section(std::string_view& code) {
  const SectionText text = take_section_text(code);
  const std::string_view condition = text.condition;
  const std::string_view comparison = condition.substr(0, condition.find_first_not_of("<=>"));
  const bool has_symbols = std::ranges::any_of(folded(text.symbols), [](char c) {
    return is_lower(c) || kPlaceholders.find(c) != std::string_view::npos;
  });
  return {.comparison = std::string(comparison),
          .bound = read_plain_number(trimmed(condition.substr(comparison.size()))).value_or(0),
          .shows_number = has_symbols,
          .shown = shown_by(text)};
}

bool NumberFormat::Section::takes(double value) const {
  const char relation = value == bound ? '=' : (value < bound ? '<' : '>');
  return comparison.empty() || comparison.find(relation) != std::string::npos;
}

Shown NumberFormat::shown(double value) const {
  auto section = std::ranges::find_if(sections_, [&](const Section& s) { return s.takes(value); });
  // A section such as "<1%" hides the number, which is on the scale of those that are shown.
  if (section == sections_.end() || !section->shows_number) {
    section = std::ranges::find_if(sections_, &Section::shows_number);
  }
  return section != sections_.end() ? section->shown : Shown{};
}

}  // namespace oddsmith::table
